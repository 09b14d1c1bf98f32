LOAD {{ extension | literal }};
-- The parser reads this setting, and would turn each `/` of a macro into `//`.
SET VARIABLE __sqlmine_integer_division = current_setting('integer_division');
SET integer_division = false;
{{ macros }}
SET integer_division = getvariable('__sqlmine_integer_division');
RESET VARIABLE __sqlmine_integer_division;
