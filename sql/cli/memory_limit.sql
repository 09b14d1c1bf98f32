SET memory_limit = {{ size | literal }}
