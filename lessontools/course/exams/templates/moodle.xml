<?xml version="1.0" encoding="UTF-8"?>
{% macro html(tag, content) %}<{{ tag }} format="html"><text>{{ content|forceescape }}</text></{{ tag }}>{% endmacro %}
<quiz>
{% for places, count, variants in exam.banks %}
{% set first = variants[0] %}
  <question type="category">
    <category><text>top/{{ exam.title.replace("/", "//") }} {{ exam.code }}/{{ places }} {{ first.title if first.topic or variants|length == 1 else "Pick %d" % count }} ({{ first.marks|marks }}{{ " each" if count > 1 }})</text></category>
  </question>
{% for question in variants %}
{% set part = question.parts[0] %}
  <question type="{{ "cloze" if question.topic else "numerical" if part.number else "multichoice" if part.options else "essay" }}">
    <name><text>{{ places }} {{ question.title }}, variant {{ "%03d" % loop.index }}</text></name>
    {{ html("generalfeedback", question.working) }}
    <penalty>0.3333333</penalty>
    <hidden>0</hidden>
{% if question.topic %}
    {{ html("questiontext", cloze(question)) }}
{% else %}
{% set text %}{{ question.story }}{{ question.exhibits }}{% if question.conventions %}<p>{{ question.conventions|inline }}</p>{% endif %}{% if part.note %}<p>{{ part.note }} {{ typing if part.number }}</p>{% endif %}{% endset %}
    {{ html("questiontext", text) }}
    <defaultgrade>{{ part.marks|short_text }}</defaultgrade>
{% if part.number %}
    <answer fraction="100"><text>{{ part.key }}</text><tolerance>{{ part.tolerance|number_text }}</tolerance>{{ html("feedback", "Right.") }}</answer>
{% for slip in part.mistakes %}
    <answer fraction="0"><text>{{ part.like_key(slip.value) }}</text><tolerance>{{ part.tolerance|number_text }}</tolerance>{{ html("feedback", slip|string|inline) }}</answer>
{% endfor %}
{% elif part.options %}
{# Moodle takes only some fractions, to five decimals, and sends a total below zero to zero. #}
{% set share = 100 / part.options|selectattr("is_right")|list|length %}
    <single>{{ "true" if part.kind == "one" else "false" }}</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
{% for option in part.options %}
    <answer fraction="{{ (share if option.is_right else -share if part.kind == "all" else 0)|short_text(5) }}" format="html"><text>{{ option.text|inline|forceescape }}</text>{{ html("feedback", option.why|inline) }}</answer>
{% endfor %}
{% else %}
    <responseformat>editor</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>{{ [40, (part.lines + 4) // 5 * 5]|min }}</responsefieldlines>
    <attachments>0</attachments>
    {{ html("graderinfo", part|rubric) }}
{% endif %}
{% endif %}
  </question>
{% endfor %}
{% endfor %}
</quiz>
