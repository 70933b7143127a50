<?xml version="1.0" encoding="UTF-8"?>
{# The feedback holds the working, so results stay hidden until the instructor shows them. #}
<quiz identifier="{{ quiz.ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ quiz.title }}</title>
  <description>{{ exam.plan.instructions|inline|forceescape }}</description>
  <shuffle_answers>true</shuffle_answers>
  <hide_results>always</hide_results>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ exam.marks|short_text }}</points_possible>
  <show_correct_answers>false</show_correct_answers>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
