SELECT current_setting('integer_division')
