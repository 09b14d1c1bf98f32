SELECT count(*) FROM ({% include "cli/kept_rows.sql" %}) WHERE try_cast({{ column | identifier }} AS DOUBLE) < 0
