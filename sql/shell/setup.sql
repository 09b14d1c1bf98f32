LOAD {{ extension | literal }};
{{ macros }}
