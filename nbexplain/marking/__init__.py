"""Marking one script: the sheet is evaluated again with the student's own figures, or with a named mistake.

docs/marking.md states the rules. To read the code, start at `marker`, which takes the answers in order and gives each
to `figure_judge`, `formula_judge` or `label_judge`. The other modules each hold the rules for one of their questions:

    matching          Is what was typed this value?
    allowed_numbers   Does the arithmetic use the problem's own numbers?
    carry             What does the step come to with the student's figures?
    student_work      Which of the student's earlier mistakes may be in the steps that they omit?
    rounding          Does rounding on the way give the result?
    diagnosis         Which named mistake gives the answer?
    left_sides        Does the answer name another quantity than the one asked?
"""
