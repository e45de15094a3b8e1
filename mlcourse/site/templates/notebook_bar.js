// The bar above a notebook. It saves as the student types, stops a cell, adds a file, and checks and downloads.
(async () => {
  const SAVE_AFTER = 700, HELD = 5000; // milliseconds
  const KERNELSPEC = { name: "python3", display_name: "Python 3 (ipykernel)", language: "python" };
  const part = (name) => document.getElementById(`mlcourse-${name}`);
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

  // progress() finds its notebook by JPY_SESSION_NAME, which a Jupyter server would have set.
  // JupyterLite writes its settings into the page just before it starts.
  const settings = document.getElementById("jupyter-config-data");
  new MutationObserver((_, watch) => {
    watch.disconnect();
    const config = JSON.parse(settings.textContent);
    const { loadPyodideOptions } = config.litePluginSettings["@jupyterlite/pyodide-kernel-extension:kernel"];
    loadPyodideOptions.env = { JPY_SESSION_NAME: new URLSearchParams(location.search).get("path") ?? "" };
    settings.textContent = JSON.stringify(config);
  }).observe(settings, { childList: true });

  while (!window.jupyterapp?.shell.currentWidget?.context?.isReady) await pause(100);
  const app = window.jupyterapp, { context, sessionContext, content: notebook } = app.shell.currentWidget;
  const name = () => context.path.split("/").pop();

  let heldUntil = 0; // News stays up long enough to be read.
  function announce(words, isAlarm) {
    heldUntil = Date.now() + HELD;
    say(words, isAlarm);
  }

  function say(words, isAlarm = false) {
    part("state").textContent = words;
    part("state").classList.toggle("alarm", isAlarm);
  }

  function tell(title, words, lines = []) {
    const dialog = part("dialog"), item = (line) => Object.assign(document.createElement("li"), { textContent: line });
    part("title").textContent = title;
    dialog.querySelector("p").textContent = words;
    dialog.querySelector("ul").replaceChildren(...lines.map(item));
    dialog.returnValue = "";
    dialog.showModal();
  }

  // One save at a time: Jupyter takes two that overlap for somebody else's change.
  let saving = Promise.resolve(), timer = null;
  function save() {
    clearTimeout(timer);
    timer = null;
    return (saving = saving.then(() => context.save()).then(
      () => timer || Date.now() < heldUntil || say("Saved, in this browser only. Download to keep a copy."),
      () => say("Not saved! Download your work to keep it.", true),
    ));
  }

  // A notebook that has only been looked at is not stored, so that a newer build of it can take its place.
  const work = () => JSON.stringify(context.model.toJSON().cells.map((cell) => [cell.source, cell.outputs]));
  let asOpened = work();
  function saveIfWorkedOn() {
    if (asOpened && asOpened === work()) {
      timer = null;
      context.model.dirty = false;
    } else {
      asOpened = null;
      save();
    }
  }
  context.model.contentChanged.connect(() => (timer ??= setTimeout(saveIfWorkedOn, SAVE_AFTER)));
  notebook.node.addEventListener("input", () => navigator.storage?.persist?.(), { once: true });

  // Python in a browser cannot be interrupted, so Jupyter's own stop button also starts it afresh.
  let stops = 0;
  async function stop() {
    stops += 1;
    await save();
    await sessionContext.restartKernel();
    announce("Stopped. Your typing is safe, but Python has started afresh: run your cells again.", true);
  }
  part("stop").onclick = stop;
  app.commands.commandExecuted.connect((_, { id }) => /interrupt/.test(id) && stop());

  function addFile() {
    const chooser = Object.assign(document.createElement("input"), { type: "file" });
    chooser.onchange = async () => {
      const [file] = chooser.files, { contents } = app.serviceManager;
      const folder = context.path.slice(0, -name().length);
      const taken = (await contents.get(folder)).content.map((one) => one.name);
      let called = file.name;
      for (let copy = 2; taken.includes(called); copy++) called = file.name.replace(/(\.[^.]*)?$/, `-${copy}$1`);
      const reader = new FileReader();
      await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(file));
      try {
        await contents.save(folder + called, { type: "file", format: "base64", content: reader.result.split(",")[1] });
        announce(`Added "${called}", beside this notebook.`);
      } catch {
        announce(`"${file.name}" could not be added.`, true);
      }
    };
    chooser.click();
  }
  part("add")?.addEventListener("click", addFile);

  // What a graded cell says: the first line of its card, or whether a written answer is there.
  function verdict({ metadata: { nbgrader: role }, source, outputs = [] }) {
    if (role.solution) return `${role.grade_id}: ${/^\s*(YOUR ANSWER HERE)?\s*$/.test(source) ? "blank" : "written"}`;
    if (!/^\s*[^#\s]/m.test(source)) return `${role.grade_id}: judged when you hand in`;
    const texts = outputs.map((one) => [one.data?.["text/plain"] ?? one.text ?? ""].flat().join(""));
    const card = texts.find((text) => /^\w+: /.test(text));
    if (card) return card.split("\n")[0];
    const failed = outputs.some((one) => one.output_type === "error");
    return `${role.grade_id}: ${failed ? "ended in an error" : "ran without an error"}`;
  }

  // Run it afresh, as far as the last graded cell, so that no verdict rests on code that has since been changed.
  async function check() {
    const isGraded = (cell) => cell.model.getMetadata("nbgrader")?.grade, before = stops;
    const cells = notebook.widgets.slice(0, notebook.widgets.findLastIndex(isGraded) + 1);
    part("check").disabled = true;
    part("check").textContent = "Checking…";
    try {
      await sessionContext.restartKernel();
      for (const cell of cells.filter((one) => one.model.type === "code")) {
        if (stops !== before) break;
        notebook.activeCellIndex = notebook.widgets.indexOf(cell);
        notebook.deselectAll();
        await app.commands.execute("notebook:run-cell");
      }
    } catch {
      stops += 1; // Python did not start, and the work can still be downloaded.
    }
    await save();
    part("check").disabled = false;
    part("check").textContent = "Check and download";
    if (stops !== before) return tell("The check did not finish", "You can still download your work as it stands.");
    const lines = cells.filter(isGraded).map((cell) => verdict(cell.model.toJSON()));
    tell("How your work stands", `Hand in ${name()}, under that name. Unfinished work is worth handing in.`, lines);
  }
  part("check").onclick = check;

  part("dialog").onclose = () => {
    if (part("dialog").returnValue !== "download") return;
    const saved = context.model.toJSON();
    saved.metadata.kernelspec = KERNELSPEC; // so that it opens in an installed Jupyter too
    const href = URL.createObjectURL(new Blob([JSON.stringify(saved, null, 1)], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: name() }).click();
  };
  for (const button of part("bar").querySelectorAll("button")) button.disabled = false;
})();
