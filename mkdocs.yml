site_name: normas
strict: true
use_directory_urls: false  # so that the pages can be opened from the disk
theme:
  name: readthedocs
  highlightjs: false  # it would be loaded from another site
extra_css: [manual.css]
hooks: [manual/hooks.py]
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
markdown_extensions: [pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            docstring_options: {returns_multiple_items: false, returns_named_value: false, warn_missing_types: false}
            docstring_section_style: list
            inherited_members: true
            members_order: source
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
nav:
  - index.md
  - Begin: [getting-started.md, life-of-a-norm.md, tutorial.md, app.md, glossary.md]
  - Rules: [language.md, drafting.md, verifying.md, monitor.md, logs.md]
  - Stories and pictures: [perception.md, diaries.md, pictures.md, tuning.md]
  - Your own model: [institutions.md, witnesses.md, deciding.md, minds.md, government.md, roles.md, synthesis.md, learning.md, canal.md]
  - Ready models: [town.md, models.md, populations.md]
  - Studies: [experiments.md, study.md, communities.md, benchmarks.md]
  - Figures: [results.md, accuracy.md, performance.md, limits.md]
  - Reference:
      - api.md
      - reference/rules.md
      - reference/perception.md
      - reference/society.md
      - reference/models.md
      - reference/experiments.md
      - upgrading.md
      - architecture.md
      - comparison.md
