"""What the commits below `HEAD` say about the files: their messages, their lines and their company."""
