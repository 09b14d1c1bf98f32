SET memory_limit = {{ limits.memory_limit | literal }};
{% if limits.threads %}
SET threads = {{ limits.threads | literal }};
{% endif %}
SET temp_directory = {{ spill | literal }};
SET max_temp_directory_size = {{ limits.memory_limit | literal }};
SET GLOBAL python_enable_replacements = false;
SET autoinstall_known_extensions = false;
SET autoload_known_extensions = false;
SET allow_persistent_secrets = false;
-- The file is attached again after each idle spell, with any log that a writer left.
SET allowed_paths = {{ [path, path ~ ".wal", path ~ ".wal.checkpoint", path ~ ".wal.recovery"] | literal }};
SET enable_external_access = false;
SET allowed_configs = ['TimeZone', 'enable_progress_bar'];
SET lock_configuration = true;
