SET VARIABLE sqlmine_scheduler = {{ scheduler | literal }};
