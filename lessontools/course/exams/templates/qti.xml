<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html|forceescape }}</mattext></material>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz.ident }}" title="{{ quiz.title }}">
<qtimetadata><qtimetadatafield><fieldlabel>cc_maxattempts</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield></qtimetadata>
<section ident="root_section">
{% for items, pick in quiz.groups %}
{% set group = quiz.ident ~ "_q" ~ loop.index %}
{% if pick %}
<section ident="{{ group }}" title="{{ items[0].title }}">
<selection_ordering><selection><selection_number>{{ pick }}</selection_number><selection_extension><points_per_item>{{ items[0].part.marks|short_text }}</points_per_item></selection_extension></selection></selection_ordering>
{% endif %}
{% for item in items %}
{% set part, feedback = item.part, item.feedback %}
<item ident="{{ group }}_p{{ loop.index }}" title="{{ item.title }}">
  <itemmetadata><qtimetadata>
    <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ item.type }}</fieldentry></qtimetadatafield>
    <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ part.marks|short_text }}</fieldentry></qtimetadatafield>
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(item.prompt) }}
{% if part.options %}
    <response_lid ident="response1" rcardinality="{{ "Multiple" if part.kind == "all" else "Single" }}"><render_choice>
{% for option in part.options %}
      <response_label ident="{{ capitals[loop.index0] }}">{{ material(option.text|inline) }}</response_label>
{% endfor %}
    </render_choice></response_lid>
{% elif part.number %}
    <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% else %}
    <response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
{% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% if feedback %}
    <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% endif %}
{% for option in part.options %}
{% if option.why %}
    <respcondition continue="Yes"><conditionvar><varequal respident="response1">{{ capitals[loop.index0] }}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ capitals[loop.index0] }}_fb"/></respcondition>
{% endif %}
{% endfor %}
    <respcondition continue="No">
{% if part.number %}
{% set low, high = item.bounds %}
      <conditionvar><or><varequal respident="response1">{{ part.key }}</varequal><and><vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte></and></or></conditionvar>
{% elif part.kind == "all" %}
      <conditionvar><and>
{% for option in part.options %}
        {{ "" if option.is_right else "<not>"|safe }}<varequal respident="response1">{{ capitals[loop.index0] }}</varequal>{{ "" if option.is_right else "</not>"|safe }}
{% endfor %}
      </and></conditionvar>
{% elif part.options %}
      <conditionvar><varequal respident="response1">{% for option in part.options %}{{ capitals[loop.index0] if option.is_right }}{% endfor %}</varequal></conditionvar>
{% else %}
      <conditionvar><other/></conditionvar>
{% endif %}
{% if not part.rubric %}
      <setvar action="Set" varname="SCORE">100</setvar>
{% endif %}
    </respcondition>
{% if part.mistakes %}
    <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/></respcondition>
{% endif %}
  </resprocessing>
{% if feedback %}
  <itemfeedback ident="general_fb"><flow_mat>{{ material(feedback) }}</flow_mat></itemfeedback>
{% endif %}
{% for option in part.options %}
{% if option.why %}
  <itemfeedback ident="{{ capitals[loop.index0] }}_fb"><flow_mat>{{ material(option.why|inline) }}</flow_mat></itemfeedback>
{% endif %}
{% endfor %}
{% if part.mistakes %}
  <itemfeedback ident="general_incorrect_fb"><flow_mat>{{ material(item.diagnoses) }}</flow_mat></itemfeedback>
{% endif %}
</item>
{% endfor %}
{% if pick %}
</section>
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
