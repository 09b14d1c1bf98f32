-- What DuckDB has none of, with the columns that clients ask for.
CREATE TABLE pg_auth_members (roleid INTEGER, member INTEGER);
CREATE TABLE pg_collation (oid INTEGER, collname VARCHAR, collnamespace INTEGER);
CREATE TABLE pg_enum (oid INTEGER, enumtypid INTEGER, enumsortorder FLOAT, enumlabel VARCHAR);
CREATE TABLE pg_extension (oid INTEGER, extname VARCHAR, extnamespace INTEGER, extversion VARCHAR);
CREATE TABLE pg_foreign_table (ftrelid INTEGER, ftserver INTEGER, ftoptions VARCHAR[]);
CREATE TABLE pg_inherits (inhrelid INTEGER, inhparent INTEGER, inhseqno INTEGER, inhdetachpending BOOLEAN);
CREATE TABLE pg_matviews (schemaname VARCHAR, matviewname VARCHAR, definition VARCHAR);
CREATE TABLE pg_opclass (oid INTEGER, opcname VARCHAR, opcdefault BOOLEAN);
CREATE TABLE pg_policy (
    polname VARCHAR, polrelid INTEGER, polcmd VARCHAR, polpermissive BOOLEAN, polroles INTEGER[], polqual VARCHAR,
    polwithcheck VARCHAR
);
CREATE TABLE pg_proc (
    oid INTEGER, proname VARCHAR, pronamespace INTEGER, prokind VARCHAR, prorettype INTEGER, proargtypes INTEGER[],
    proargnames VARCHAR[], proargmodes VARCHAR[], proallargtypes INTEGER[]
);
CREATE TABLE pg_publication (oid INTEGER, pubname VARCHAR, puballtables BOOLEAN);
CREATE TABLE pg_publication_namespace (pnpubid INTEGER, pnnspid INTEGER);
CREATE TABLE pg_publication_rel (prpubid INTEGER, prrelid INTEGER, prqual VARCHAR, prattrs SMALLINT[]);
CREATE TABLE pg_range (rngtypid INTEGER, rngsubtype INTEGER, rngmultitypid INTEGER);
CREATE TABLE pg_sequence (
    seqrelid INTEGER, seqstart BIGINT, seqincrement BIGINT, seqmax BIGINT, seqmin BIGINT, seqcache BIGINT, seqcycle BOOLEAN
);
CREATE TABLE pg_stat_user_tables (relid INTEGER, schemaname VARCHAR, relname VARCHAR, n_live_tup BIGINT);
CREATE TABLE pg_statistic_ext (
    oid INTEGER, stxrelid INTEGER, stxname VARCHAR, stxnamespace INTEGER, stxkind VARCHAR[], stxstattarget INTEGER
);
