// The page's half of an explorer, the quiz and practice. It shows what Python drew, and reports gestures.
// It holds a window of frames, so stepping, playing and scrubbing need no kernel. See page.py for the other half.

const FINE = 4; // as in svg.py: a layer's places are in quarter pixels
const GLIDE = 380, SCRUB = 120, NUDGE = 16, REST = 700, PATIENCE = 3000; // milliseconds
const MAX_HELD = 600;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ICONS = {
  rewind: "M1 1h2v10H1zM11 1v10L3 6z", back: "M9 1 4 6l5 5-1.4 1L1.5 6 7.6 0z", play: "M2 0l10 6-10 6z",
  pause: "M2 1h3v10H2zM7 1h3v10H7z", step: "M3 1l5 5-5 5 1.4 1L10.5 6 4.4 0z", leap: "M0 1l6 5-6 5zM6 1l6 5-6 5z",
};
const icon = (name) => `<svg viewBox="0 0 12 12" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
const PLAYER = `<div class="stage"></div><div class="key"></div><div class="row player">
  <button data-does="rewind">${icon("rewind")}Rewind</button><button data-does="back">${icon("back")}Back</button>
  <button data-does="play" class="primary"></button><button data-does="step">${icon("step")}Step</button>
  <button data-does="leap">${icon("leap")}<span></span></button>
  <label><span></span><input type="range" value="0"></label><span class="count"></span></div>
  <div class="caption" aria-live="polite" aria-atomic="true"><b></b><div></div></div>`;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const setText = (element, text) => element.textContent !== text && (element.textContent = text);

// Make an element hold this HTML, keeping the nodes that it can, and with them the keyboard's focus.
function patch(element, html) {
  if (element.written === html) return;
  element.written = html;
  const fresh = element.cloneNode(false);
  fresh.innerHTML = html;
  patchChildren(element, fresh);
}

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, i) => {
    const kept = old.childNodes[i];
    if (!kept) return old.append(node);
    if (!node.attributes || kept.nodeName !== node.nodeName || kept.dataset?.turn !== node.dataset?.turn) {
      return kept.isEqualNode(node) || kept.replaceWith(node);
    }
    for (const name of kept.getAttributeNames()) if (!node.hasAttribute(name)) kept.removeAttribute(name);
    for (const { name, value } of node.attributes) if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
    patchChildren(kept, node);
  });
}

// A function from a share of the way to a path between these two, or nothing if they are too unlike.
function between(from, to) {
  const pieces = (d) => d.split("M").slice(1).map((piece) => piece.match(/[a-z]|-?[\d.]+/g));
  const starts = pieces(from), ends = pieces(to);
  if (from === to || starts.length !== ends.length) return;
  for (const [i, start] of starts.entries()) {
    const end = ends[i], [short, long] = start.length < end.length ? [start, end] : [end, start];
    while (short.length < long.length) short.push(...short.slice(-2)); // A trail grows from its tip.
    if (start.some((word, j) => (isNaN(word) || isNaN(end[j])) && word !== end[j])) return;
  }
  const mixed = (a, b, t) => (a === b ? a : Math.round(+a + t * (b - a)));
  return (t) => starts.map((start, i) => `M${start.map((a, j) => mixed(a, ends[i][j], t)).join(" ")}`).join("");
}

// The pictures: drawing them, and turning the mouse, a finger or the keys into clicks and drags.
class Stage {
  constructor(element, page) {
    Object.assign(this, { element, page, held: null, glides: [] });
    page.on(element, "pointerdown", (event) => this.press(event));
    page.on(element, "pointermove", (event) => this.move(event));
    page.on(element, "pointerup", (event) => this.release(event));
    page.on(element, "pointercancel", (event) => this.release(event));
    page.on(element, "pointerleave", () => this.point(null));
    // A finger on something that can be dragged moves it. Anywhere else it scrolls the notebook.
    page.on(element, "touchstart", (event) => this.held?.name && event.preventDefault(), { passive: false });
    page.on(element, "mousedown", (event) => event.preventDefault());
  }

  draw(pictures, duration, steady) {
    const { element } = this, paths = () => [...element.querySelectorAll("[data-glides] > path")];
    const before = new Map(paths().map((path) => [path, path.getAttribute("d")]));
    this.settle();
    while (element.children.length > pictures.length) element.lastChild.remove();
    pictures.forEach((picture, place) => this.drawOne(picture, place));
    element.style.setProperty("--across", pictures.reduce((sum, one) => sum + one.box[2], 0));
    element.style.setProperty("--down", Math.max(...pictures.map((one) => one.box[3])));
    if (this.held?.moved) return this.follow();
    if (!duration || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.glides = paths()
      .map((path) => [path, path.getAttribute("d")])
      .map(([path, d]) => [path, d, before.has(path) && between(before.get(path), d)])
      .filter((glide) => glide[2]);
    const began = performance.now() - 16;
    const tick = () => {
      const t = (performance.now() - began) / duration;
      if (t >= 1 || !this.glides.length) return this.settle();
      for (const [path, , at] of this.glides) path.setAttribute("d", at(steady ? t : 1 - (1 - t) ** 3));
      this.ticking = requestAnimationFrame(tick);
    };
    tick();
  }

  settle() {
    cancelAnimationFrame(this.ticking);
    for (const [path, d] of this.glides.splice(0)) path.setAttribute("d", d);
  }

  drawOne(picture, place) {
    if (!this.element.children[place]) {
      this.element.insertAdjacentHTML("beforeend", `<svg role="group"><g></g><circle class="ring" r="9"/>
        <path class="cursor" role="application" d="M-13 0h9M4 0h9M0-13v9M0 4v9"/></svg>`);
    }
    const svg = this.element.children[place], layers = svg.firstChild, cursor = svg.lastChild;
    Object.assign(svg, { picture, place });
    if (svg.getAttribute("viewBox") !== picture.box.join(" ")) {
      svg.setAttribute("viewBox", picture.box.join(" "));
      svg.style.setProperty("--width", picture.box[2]);
      // The keyboard's cursor starts in the middle, or on a grid in the middle of a cell.
      this.aim(svg, picture.size.map((side, i) => (Math.floor(side / 2 / picture.stride[i]) + 0.5) * picture.stride[i]));
    }
    svg.setAttribute("aria-label", picture.title || "Picture");
    const edits = picture.points ? " N and P go to the next and previous point, and Shift with an arrow moves it." : "";
    const does = picture.clicks || (picture.points && "adds or removes a point, as chosen above");
    cursor.setAttribute("aria-label", `Cursor. The arrow keys move it, and Enter ${does}.${edits}`);
    cursor.setAttribute("tabindex", 0);
    cursor.style.display = does && !this.page.gone ? "" : "none";
    while (layers.children.length > picture.parts.length) layers.lastChild.remove();
    while (layers.children.length < picture.parts.length) layers.insertAdjacentHTML("beforeend", "<g></g>");
    picture.parts.forEach((part, i) => patch(layers.children[i], part));
  }

  aim(svg, xy) {
    svg.cursor = xy.map((value, i) => clamp(value, 0, svg.picture.size[i]));
    svg.lastChild.setAttribute("transform", `translate(${svg.cursor})`);
  }

  point(thing) {
    for (const svg of this.element.children) svg.classList.toggle("near", svg === thing?.svg);
    thing?.svg.children[1].setAttribute("transform", `translate(${thing.xy})`);
  }

  pointsOf(svg) {
    const places = svg.picture.points.match(/\S+ \S+/g) ?? [];
    return places.map((place, index) => ({ svg, name: "points", index, xy: place.split(" ").map((n) => n / FINE) }));
  }

  handleOf(path) {
    const { handle: name, index, axes } = path.dataset;
    const xy = path.getAttribute("d").match(/-?\d+/g).slice(0, 2).map((n) => n / FINE);
    return { svg: path.closest(".stage > svg"), path, name, index: +index, axes, xy };
  }

  // The handle within reach of this place, or failing that the point.
  nearest(svg, [x, y], reach) {
    const gap = (thing) => Math.hypot(thing.xy[0] - x, thing.xy[1] - y);
    const best = (things, most) => things.filter((thing) => gap(thing) <= most).sort((a, b) => gap(a) - gap(b))[0];
    const handles = [...svg.querySelectorAll("[data-handle]")].map((path) => this.handleOf(path));
    return best(handles, reach + 5) ?? best(this.pointsOf(svg), reach);
  }

  under(event, svg = event.target.closest(".stage > svg")) {
    if (!svg || this.page.gone) return null;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return { svg, xy: [x, y] };
  }

  press(event) {
    const at = this.under(event);
    if (!at || event.button || !event.isPrimary) return;
    const thing = this.nearest(at.svg, at.xy, event.pointerType === "touch" ? 18 : 8);
    this.held = { ...at, ...thing, from: at.xy, grabbed: thing?.xy };
    this.element.setPointerCapture(event.pointerId);
    this.page.root.focus({ preventScroll: true });
  }

  move(event) {
    const { held } = this, at = this.under(event, held?.svg);
    if (!held) return this.point(at && this.nearest(at.svg, at.xy, 8));
    if (!at || !event.isPrimary) return;
    held.moved ||= Math.hypot(at.xy[0] - held.from[0], at.xy[1] - held.from[1]) > 3;
    if (held.moved && held.name) this.carry(held, at.xy, "drag");
  }

  release(event) {
    const { held } = this;
    if (!held || !event.isPrimary) return;
    this.held = null;
    this.point(null);
    const inside = held.from.every((value, i) => value >= 0 && value <= held.svg.picture.size[i]);
    if (held.moved && held.name) this.report("drop", held);
    else if (!held.moved && inside && event.type === "pointerup") this.report("click", { ...held, xy: held.from });
  }

  carry(thing, xy, kind) {
    const [width, height] = thing.svg.picture.size;
    thing.xy = [thing.axes === "y" ? thing.xy[0] : clamp(xy[0], 0, width), clamp(xy[1], 0, height)];
    this.settle();
    this.follow(thing);
    this.report(kind, thing);
  }

  // What is being dragged stays under the hand, however far behind Python is.
  follow(thing = this.held) {
    if (!thing.name) return;
    if (this.held) this.point(thing);
    if (!thing.path) return;
    const [x, y] = thing.xy.map((value) => Math.round(FINE * value));
    thing.path.setAttribute("d", thing.path.getAttribute("d").replace(/M[-\d ]+/, `M${x} ${y}`));
    thing.path.parentNode.parentNode.written = null;
  }

  report(kind, { svg, name, index, xy }) {
    const [width, height] = svg.picture.size;
    this.page.ask({ do: kind, picture: svg.place, name, index, place: [xy[0] / width, 1 - xy[1] / height] });
  }

  key({ key, target, shiftKey }) {
    const svg = target.closest(".stage > svg"), way = ARROWS[key];
    if (!svg || this.page.gone) return false;
    const moved = (xy) => xy.map((value, i) => value + way[i] * svg.picture.stride[i]);
    const point = this.nearest(svg, svg.cursor, 5), points = this.pointsOf(svg);
    if (target.dataset.handle) {
      if (!way) return false;
      this.settle();
      const handle = this.handleOf(target);
      if (this.page.editing && this.keyed?.path === target) handle.xy = this.keyed.xy;
      this.carry((this.keyed = handle), moved(handle.xy), "drop");
    } else if (way) {
      const carried = shiftKey && (this.carried ?? (point?.name === "points" && point));
      this.aim(svg, moved(svg.cursor));
      this.carried = carried || null;
      if (carried) this.carry(carried, svg.cursor, "drop");
    } else if (key === "Enter" || key === " ") {
      this.report("click", { svg, xy: svg.cursor });
    } else if (/^[np]$/i.test(key) && points.length) {
      svg.visited = ((svg.visited ?? -1) + (/n/i.test(key) ? 1 : points.length - 1)) % points.length;
      this.carried = points.at(svg.visited);
      this.aim(svg, this.carried.xy);
    } else return false;
    return true;
  }
}

// Where the learner stands among the steps, and the frames that are held for them.
class Player {
  constructor(page) {
    page.root.lastChild.insertAdjacentHTML("beforebegin", PLAYER);
    Object.assign(this, { page, frames: new Map(), index: 0, reached: 0, timer: null });
    this.stage = new Stage(page.$(".stage"), page);
    this.slider = page.$(".player input");
    page.on(this.slider, "input", () => this.go(+this.slider.value, SCRUB));
    this.pause();
  }

  take(state, asked) {
    const rerun = state.run !== this.state?.run;
    if (rerun && !Object.keys(state.frames).length) return this.pause();
    if (rerun) this.frames.clear();
    for (const [index, frame] of Object.entries(state.frames)) {
      if (this.frames.get(+index)?.edition === state.edition) continue;
      for (const picture of frame.pictures) picture.parts = picture.parts.map((part) => state.parts[part]);
      this.frames.set(+index, { ...frame, edition: state.edition });
    }
    for (const index of this.frames.keys()) if (this.frames.size > MAX_HELD && index !== this.index) this.frames.delete(index);
    if (rerun && state.at !== asked?.at) this.index = state.at;
    if (rerun) this.reached = this.index = Math.min(this.index, state.last);
    if (state.pause) this.pause();
    this.state = state;
    this.slider.max = state.last;
    this.slider.setAttribute("aria-label", state.counts || "Step number");
    setText(this.slider.previousSibling, state.counts);
    setText(this.page.$("[data-does=leap] span"), state.leap);
    this.page.$("[data-does=leap]").hidden = !state.leap;
    this.show(!rerun ? SCRUB : asked?.do === "set" || asked?.do === "click" ? GLIDE / 2 : 0);
    if (state.more) this.page.ask({ do: "seek" });
  }

  // What Python needs to know of the player, with every message.
  place() {
    const { run, edition } = this.state, { index: at, reached } = this;
    return { run, edition, at, reached, held: [...this.frames.keys()].filter((i) => this.frames.get(i).edition === edition) };
  }

  closest(index, among = [...this.frames.keys()]) {
    return among.reduce((best, one) => (Math.abs(one - index) < Math.abs(best - index) ? one : best), among[0]);
  }

  go(index, duration = GLIDE, playing = false) {
    if (!playing) this.pause();
    index = clamp(index, 0, this.state.last);
    if (this.page.gone) { // There is only what is held. The slider takes the nearest, and a step the nearest that way.
      const onward = (one) => duration === SCRUB || Math.sign(one - this.index) === Math.sign(index - this.index);
      index = this.closest(index, [...this.frames.keys()].filter(onward)) ?? this.index;
    }
    this.index = index;
    this.reached = Math.max(this.reached, index);
    this.show(duration, playing && this.state.pace < 300);
    this.page.ask({ do: "seek" });
  }

  show(duration, steady) {
    const { page, index, state } = this, frame = this.frames.get(index) ?? this.frames.get(this.closest(index));
    const count = state.counts ? `${index + 1} of ${state.last + 1}` : `step ${index.toLocaleString("en")} of ${state.last.toLocaleString("en")}`;
    this.slider.value = index;
    this.slider.setAttribute("aria-valuetext", count);
    setText(page.$(".count"), count);
    if (!frame || frame === this.frame) return;
    this.frame = frame;
    this.stage.draw(frame.pictures, duration, steady);
    patch(page.$(".key"), frame.key);
    frame.words.forEach((text, i) => setText(page.$(".caption").children[i], text));
  }

  play() {
    if (this.timer) return this.go(this.index);
    if (this.index === this.state.last) this.go(0, 0);
    const tick = () => {
      const { page, state, index } = this, next = this.frames.get(index)?.next ?? index;
      const ready = page.gone || (this.frames.has(next) && next !== index && !page.editing);
      this.timer = setTimeout(tick, ready ? state.pace : 30);
      if (ready) this.go(Math.max(next, index + 1), state.pace < 300 ? state.pace + 20 : Math.min(0.85 * state.pace, 550), true);
      if (this.index === state.last || (ready && this.index === index)) this.pause();
    };
    patch(this.page.$("[data-does=play]"), `${icon("pause")}Pause`);
    this.page.$(".caption").ariaLive = "off"; // Nobody could listen to every step.
    tick();
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    patch(this.page.$("[data-does=play]"), `${icon("play")}Play`);
    this.page.$(".caption").ariaLive = "polite";
  }

  does(action, value) {
    const { index } = this, leap = this.frames.get(index)?.leap ?? index;
    const targets = { rewind: 0, back: index - 1, step: index + 1, end: this.state.last, leap, show: +value };
    action === "play" ? this.play() : this.go(targets[action]);
  }
}

// The controls, the keys, Full window, and the conversation with Python. With no `send`, there is no Python.
class Page {
  constructor(host, state, send) {
    Object.assign(this, { host, send, gone: !send, queue: [], asked: null, life: new AbortController() });
    host.innerHTML = `<div class="mlcourse mlcourse-${state.kind} tex2jax_ignore" role="group" aria-label="The ${state.kind}"
      tabindex="-1"><div class="top"></div><p class="note" role="status"></p></div>`;
    const root = (this.root = host.firstChild);
    if (state.still) host.insertAdjacentHTML("beforeend", `<style>.still-${state.still} { display: none; }</style>`);
    if (state.frames) this.player = new Player(this);
    this.on(root, "click", (event) => this.click(event));
    this.on(root, "input", ({ target }) => target.type === "range" && this.set(target));
    this.on(root, "change", ({ target }) => /select|checkbox|number/.test(target.type) && this.set(target));
    this.on(root, "pointerdown", () => Object.assign(this, { byHand: true, clicker: false }));
    this.on(root, "pointerenter", () => this.ask({ do: "seek" })); // This finds out whether the kernel is still there.
    this.on(root, "focusin", () => this.note());
    this.on(root, "focusout", () => this.note());
    this.on(window, "keydown", (event) => this.key(event), { capture: true });
    this.take(state);
  }

  $(selector) { return this.root.querySelector(selector); }
  on(target, type, listener, options) { target.addEventListener(type, listener, { ...options, signal: this.life.signal }); }
  get editing() { return [this.asked, ...this.queue].some((message) => message && !/seek|rest/.test(message.do)); }

  // One message is out at a time. A newer one of the same sort takes the place of one that waits, so drags never queue.
  ask(message) {
    if (this.gone) return;
    const same = (one) => one.do === "seek" || one.do === "rest" ||
      (/drag|drop/.test(message.do) || message.slides) && one.do !== "click" && one.name === message.name && one.index === message.index;
    if (message.do !== "seek" || !this.queue.length) {
      while (this.queue.length && same(this.queue.at(-1))) this.queue.pop();
      this.queue.push(message);
    }
    clearTimeout(this.resting);
    if (!this.asked) this.sendNext();
  }

  sendNext() {
    this.asked = { ...this.queue.shift(), ...this.player?.place(), id: Math.random() };
    try {
      this.send(this.asked);
    } catch {
      return this.lose(); // JupyterLab refuses to send to a kernel that has been restarted.
    }
    // Jupyter's server holds an answer back until its "busy" is acknowledged, which TCP puts off for 40 ms
    // unless the page sends something else.
    if (this.asked.do === "drag") this.nudging = setTimeout(() => this.gone || this.send({ do: "nudge" }), NUDGE);
    this.waiting = setTimeout(() => {
      this.late = true;
      this.note();
    }, PATIENCE);
  }

  take(state) {
    const asked = state.asked === this.asked?.id ? this.asked : null, focused = this.root.contains(document.activeElement);
    const changed = state.html !== this.state?.html;
    this.state = state;
    patch(this.$(".top"), state.html);
    if ((changed || asked?.do === "set") && !this.queue.some((one) => one.do === "set")) {
      for (const field of this.root.querySelectorAll(".top :is(select, input:not([type=text]))")) {
        if (field.type === "checkbox") field.checked = field.defaultChecked;
        else field.value = field.defaultValue ?? field.querySelector("[selected]").value;
      }
    }
    if (focused && changed && !this.player) this.refocus();
    this.player?.take(state, asked);
    if (asked) {
      clearTimeout(this.waiting);
      clearTimeout(this.nudging);
      this.asked = this.late = null;
      if (this.queue.length) this.sendNext();
      else this.restLater();
    }
    this.note();
  }

  // Once all is quiet, Python brings the saved copy up to date, if there is anything new for it.
  restLater() {
    const { player, state } = this, shown = player ? `${state.edition} ${player.index} ${player.frames.size}` : state.html;
    if (shown === this.saved || player?.stage.held || player?.timer) return;
    this.resting = setTimeout(() => {
      this.saved = shown;
      this.ask({ do: "rest" });
    }, REST);
  }

  // After an answer, the keyboard goes to what comes next. A menu keeps it, so that its arrows go on working.
  refocus() {
    const here = document.activeElement, next = this.$("[data-focus]");
    if (here.tagName === "SELECT") return;
    if (next && !(this.dialog && this.clicker)) next.focus({ preventScroll: true });
    else if (this.clicker || !this.root.contains(here) || this.state.kind === "quiz") this.root.focus({ preventScroll: true });
  }

  lose() {
    Object.assign(this, { gone: true, queue: [], asked: null });
    for (const control of this.root.querySelectorAll("[data-name]")) control.disabled = true;
    for (const cursor of this.root.querySelectorAll(".cursor")) cursor.style.display = "none";
    clearTimeout(this.waiting);
    if (this.player) this.player.go(this.player.index, SCRUB, true);
    this.note();
  }

  note() {
    const { state, player } = this, hint = this.$(".stage :focus-visible")?.getAttribute("aria-label");
    const some = player?.frames.size <= state.last ? `It holds ${player.frames.size} of the ${state.last + 1} pictures. ` : "";
    const stopped = player ? `You can still step and play. ${some}Run the cell again for the rest.` : "Run the cell again to go on.";
    let text = hint ?? "";
    if (this.gone) text = state.note ? some + state.note : `The kernel has stopped. ${stopped}`;
    else if (this.late) text = "Waiting for the kernel. If it is not busy, run the cell again.";
    setText(this.root.lastChild, text);
    this.root.classList.toggle("alone", !!this.gone);
  }

  set(control) {
    const { name } = control.dataset, value = control.type === "checkbox" ? control.checked : control.value;
    if (name) this.ask({ do: "set", name, value, slides: control.type === "range", typed: this.$("[type=text]")?.value });
    // After the mouse has chosen from a menu, a clicker's arrows should step again.
    if (this.dialog && this.byHand && control.tagName === "SELECT") this.root.focus();
  }

  click({ target, detail }) {
    const button = target.closest("button"), does = button?.dataset.does;
    if (this.dialog && this.byHand && target.type === "range") this.root.focus();
    if (!button || button.ariaDisabled === "true") return;
    if (does === "enlarge") this.dialog ? this.shrink() : this.enlarge();
    else if (does) this.player.does(does, button.value);
    else if (this.player || detail < 2) this.set(button); // The second half of a double click must not answer the next question.
  }

  enlarge() {
    this.host.style.minHeight = `${this.host.offsetHeight}px`;
    this.dialog = Object.assign(document.createElement("dialog"), { className: "mlcourse-full", ariaLabel: "Full window" });
    this.on(this.dialog, "close", () => this.shrink());
    document.body.append(this.dialog);
    this.dialog.append(this.root);
    this.dialog.showModal();
    this.root.focus();
  }

  shrink() {
    if (!this.dialog) return;
    this.host.prepend(this.root);
    this.dialog.remove();
    this.dialog = this.host.style.minHeight = null;
    this.$(".enlarge").focus({ preventScroll: true });
  }

  key(event) {
    const { key, target } = event, { player } = this, chord = event.ctrlKey || event.metaKey || event.altKey;
    const forNotebook = chord || key === "Escape" || (key === "Enter" && event.shiftKey);
    if (!this.dialog && (forNotebook || !this.root.contains(target))) return;
    event.stopImmediatePropagation(); // To the notebook, X would cut the cell.
    this.byHand = false;
    if (chord) return;
    const inField = target.matches("select, input:not([type=checkbox]):not([readonly])");
    const keys = { ArrowRight: "step", ArrowDown: "step", ArrowLeft: "back", ArrowUp: "back", Home: "rewind", End: "end" };
    if (key === " " && !target.matches("button, input")) keys[" "] = "play";
    const action = { PageDown: "step", PageUp: "back" }[key] ?? (inField ? null : keys[key]);
    const lettered = !inField && /^[a-z]$/i.test(key) && this.$(`[data-letter=${key.toUpperCase()}]`);
    this.clicker = !!action;
    if (key === "Escape") this.shrink();
    else if (player?.stage.key(event)) this.note();
    else if (player && action) player.does(action);
    else if (event.repeat && !player && (action || key === "Enter")) event.preventDefault();
    else if (action === "step") this.$("[data-onward]")?.click();
    else if (key === "Enter" && target.type === "text") this.$("[data-enter]")?.click();
    else if (lettered) lettered.click();
    else return;
    event.preventDefault();
  }

  close() {
    this.shrink();
    this.player?.pause();
    this.gone = true;
    this.life.abort();
  }
}

function render({ model, el }) {
  const state = () => JSON.parse(model.get("state"));
  const page = new Page(el, state(), (message) => model.send(message));
  model.on("change:state", () => page.take(state()));
  // This class is how ipywidgets says that the kernel has been restarted or shut down.
  const watch = new MutationObserver(() => el.classList.contains("jupyter-widgets-disconnected") && page.lose());
  watch.observe(el, { attributeFilter: ["class"] });
  return () => page.close();
}

// Bring a saved copy to life, once it can be seen. While its live twin is showing, it never is.
function replay(id, packed) {
  const watch = new IntersectionObserver(async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watch.unobserve(target);
      const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
      new Page(target, await new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json());
    }
  }, { rootMargin: "2000px" });
  // A notebook may run this before it puts the output on the page.
  const look = () => (document.getElementById(id) ? document.querySelectorAll(`#${id}`).forEach((host) => watch.observe(host)) : tries-- && setTimeout(look, 200));
  let tries = 25;
  look();
}

export default { render };
