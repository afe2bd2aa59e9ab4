"""From rules in prose to a rule file: a model fills a schema, and code writes the Prolog."""
