{# Both systems take HTML as escaped text, so each piece of HTML is built first and then escaped once more. #}
{% macro gap_advice(text) %}{{ text | replace("`", "") | forceescape | forceescape | string | replace("}", "&#125;") | replace("~", "&#126;") | replace("\\", "&#92;") | safe }}{% endmacro %}

{% macro gap(box) %}{{ "{" }}1:NUMERICAL:={{ plain(box.rounded) }}:{{ plain(box.tolerance) }}
{%- for wrong, advice in box.wrong.items() %}~%0%{{ wrong }}:{{ plain(box.tolerance) }}#{{ gap_advice(advice) }}{% endfor %}{{ "}" }}{% endmacro %}

{% macro with_boxes(item, in_moodle) %}
{{ item.wording | safe }}
{% for row in item.boxes %}
{% set first = loop.index0 * row | length %}
<p>{% for box in row %}{{ box.label }}{{ " = " if box.label }}{{ gap(box) if in_moodle else "[box%d]" % (first + loop.index) }} {% endfor %}</p>
{% endfor %}
{% endmacro %}

{% macro moodle_text(tag, html) %}
<{{ tag }} format="html"><text>{{ html | forceescape }}</text>
{% for name in pictures if name in html %}
<file name="{{ name }}" path="/" encoding="base64">{{ base64.b64encode(pictures[name]).decode() }}</file>
{% endfor %}
</{{ tag }}>
{% endmacro %}

{% macro moodle() %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for number, question, items in pools %}
<question type="category"><category><text>$course$/top/{{ plan.name }}/{{ "%02d" % number }} {{ question.name }} (mark {{ plain(question.marks) }})</text></category></question>
{% for item in items %}
<question type="{{ 'cloze' if item.boxes else 'multichoice' if item.options else 'essay' }}">
<name><text>{{ question.name }} {{ "%03d" % loop.index }}</text></name>
{{ moodle_text("questiontext", with_boxes(item, true)) }}
{{ moodle_text("generalfeedback" if item.boxes or item.options else "graderinfo", item.working) }}
<defaultgrade>{{ plain(question.marks) }}</defaultgrade>
{% if item.options %}
<single>true</single><shuffleanswers>true</shuffleanswers>
{% for text, is_right, advice in item.options %}
<answer fraction="{{ 100 if is_right else 0 }}" format="html"><text>{{ text | prose | forceescape }}</text>{{ moodle_text("feedback", advice | prose) }}</answer>
{% endfor %}
{% elif not item.boxes %}
<responseformat>editor</responseformat><responsefieldlines>15</responsefieldlines>
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
{% endmacro %}

{% macro material(html) %}
<material><mattext texttype="text/html">{{ html | replace("@@PLUGINFILE@@", "%24IMS-CC-FILEBASE%24/images") | forceescape }}</mattext></material>
{% endmacro %}

{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}

{% macro shows(feedback, condition="<other/>" | safe) %}
<respcondition continue="Yes"><conditionvar>{{ condition }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ feedback }}"/></respcondition>
{% endmacro %}

{% macro feedback(ident, html) %}
<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>
{% endmacro %}

{% macro equals(response, value) %}<varequal respident="{{ response }}">{{ value }}</varequal>{% endmacro %}

{% macro mistakes(item) %}
<p>Known mistakes:</p><ul>{% for wrong, advice in item.mistakes %}<li>{{ wrong }}: {{ advice | replace("`", "") }}</li>{% endfor %}</ul>
{% endmacro %}

{% macro canvas_item(ident, title, question, item) %}
{% set boxes = item.boxes | sum(start=[]) %}
{# Canvas reads any words in a numerical box as 0, so an answer of 0 is compared as text. #}
{% set is_numerical = boxes | length == 1 and boxes[0].rounded != 0 %}
<item ident="{{ ident }}" title="{{ title }}">
<itemmetadata><qtimetadata>
{{ field("question_type", "numerical_question" if is_numerical else "fill_in_multiple_blanks_question" if boxes else "multiple_choice_question" if item.options else "essay_question") }}
{{ field("points_possible", plain(question.marks)) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material(item.wording if is_numerical else with_boxes(item, false)) }}
{% if item.options %}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for text, _, _ in item.options %}<response_label ident="{{ 100 + loop.index }}">{{ material(text | prose) }}</response_label>{% endfor %}
</render_choice></response_lid>
{% elif is_numerical or not boxes %}
<response_str ident="response1" rcardinality="Single"><render_fib{{ ' fibtype="Decimal"' | safe if boxes }}><response_label ident="a1"/></render_fib></response_str>
{% else %}
{% for box in boxes %}
{% set first = 1000 * loop.index %}
<response_lid ident="response_box{{ loop.index }}"><material><mattext>box{{ loop.index }}</mattext></material><render_choice>
{% for text in box.spellings %}<response_label ident="{{ first + loop.index0 }}"><material><mattext>{{ text }}</mattext></material></response_label>{% endfor %}
</render_choice></response_lid>
{% endfor %}
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{{ shows("general_fb") }}
{% for _, is_right, _ in item.options %}{{ shows("%d_fb" % (100 + loop.index), equals("response1", 100 + loop.index)) }}{% endfor %}
{% for _, is_right, _ in item.options %}{% if is_right %}
<respcondition continue="No"><conditionvar>{{ equals("response1", 100 + loop.index) }}</conditionvar><setvar varname="SCORE" action="Set">100</setvar></respcondition>
{% endif %}{% endfor %}
{% for box in boxes %}
{% if is_numerical %}
<respcondition continue="No"><conditionvar><or>{{ equals("response1", plain(box.rounded)) }}
<and><vargte respident="response1">{{ plain(box.rounded - box.tolerance) }}</vargte><varlte respident="response1">{{ plain(box.rounded + box.tolerance) }}</varlte></and>
</or></conditionvar><setvar varname="SCORE" action="Set">100</setvar></respcondition>
{% else %}
<respcondition><conditionvar>{{ equals("response_box%d" % loop.index, 1000 * loop.index) }}</conditionvar><setvar varname="SCORE" action="Add">{{ plain(100 / boxes | length) }}</setvar></respcondition>
{% endif %}
{% endfor %}
{{ shows("general_incorrect_fb") if item.mistakes }}
</resprocessing>
{{ feedback("general_fb", item.working) }}
{{ feedback("general_incorrect_fb", mistakes(item)) if item.mistakes }}
{% for _, _, advice in item.options %}{{ feedback("%d_fb" % (100 + loop.index), advice | prose) }}{% endfor %}
</item>
{% endmacro %}

{% macro canvas(quiz) %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ plan.name }}"><section ident="root_section">
{% for number, question, items in pools %}
<section ident="{{ quiz }}_{{ number }}" title="{{ number }}. {{ question.title }}">
<selection_ordering><selection><selection_number>1</selection_number>
<selection_extension><points_per_item>{{ plain(question.marks) }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in items %}
{{ canvas_item("%s_%d_%d" % (quiz, number, loop.index), "%s %03d" % (question.name, loop.index), question, item) }}
{% endfor %}
</section>
{% endfor %}
</section></assessment>
</questestinterop>
{% endmacro %}

{# Results stay hidden, or the first to finish would carry the working out of the room. #}
{% macro settings(quiz, cover) %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ plan.name }}</title><description>{{ cover }}</description><quiz_type>assignment</quiz_type>
<time_limit>{{ plan.minutes }}</time_limit><allowed_attempts>1</allowed_attempts><available>false</available>
<hide_results>always</hide_results><show_correct_answers>false</show_correct_answers>
</quiz>
{% endmacro %}

{% macro manifest(quiz) %}
<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ quiz }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<organizations/>
<resources>
<resource identifier="{{ quiz }}" type="imsqti_xmlv1p2"><file href="{{ quiz }}/{{ quiz }}.xml"/><dependency identifierref="{{ quiz }}_meta"/></resource>
<resource identifier="{{ quiz }}_meta" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ quiz }}/assessment_meta.xml"><file href="{{ quiz }}/assessment_meta.xml"/></resource>
{% for name in pictures %}
<resource identifier="{{ quiz }}_picture_{{ loop.index }}" type="webcontent" href="images/{{ name }}"><file href="images/{{ name }}"/></resource>
{% endfor %}
</resources>
</manifest>
{% endmacro %}
