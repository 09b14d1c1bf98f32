DETACH {{ name | identifier }}
