SELECT current_connection_id()
