site_name: normas
strict: true
theme:
  name: material
  font: false  # it would be loaded from another site
  features: [navigation.tabs, navigation.sections, navigation.footer, content.code.copy]
extra:
  generator: false
  polyfills: [iframe-worker.js]  # in place of the one that the offline plugin would download
extra_css: [manual.css]
hooks: [manual/hooks.py]
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
markdown_extensions: [md_in_html, pymdownx.highlight, pymdownx.superfences, toc: {permalink: true}]
plugins:
  - offline
  - search:
      separator: '[\s\-,:!=\[\]()"`/.]+'  # so that --workers and normas.sweep are found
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
  - Start: [index.md, getting-started.md]
  - Tutorials: [tutorial.md, tutorial-mesa.md, tutorial-stories.md]
  - How-to:
      - Rules: [drafting.md, ladders.md, roles.md, verifying.md, logs.md, monitor.md, tool-calls.md]
      - Stories and pictures:
          [perception.md, chat-servers.md, diaries.md, pictures.md, tuning.md, benchmarks.md]
      - Societies:
          [institutions.md, witnesses.md, deciding.md, minds.md, words.md, government.md,
           learning.md, synthesis.md, populations.md]
      - Studies: [app.md, experiments.md, compare.md, cluster.md, repeat.md]
  - Reference:
      - reference/commands.md
      - Rules: [language.md, reference/library.md, reference/english.md]
      - Python:
          [api.md, reference/rules.md, reference/perception.md, reference/society.md,
           reference/models.md, reference/experiments.md]
      - Ready models: [town.md, models.md]
      - More: [formats.md, limits.md, glossary.md, changelog.md]
  - Explanation:
      - Ideas: [verdicts.md, hybrid.md, architecture.md, comparison.md]
      - Figures: [results.md, accuracy.md, performance.md]
      - Studies: [study.md, communities.md, canal.md]
