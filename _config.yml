# Make the course your own here. These reach the site, the slides and exam papers: see docs/fork.md.
title: Decision Trees
author: the Decision Trees authors
logo: tools/site/static/logo.svg
colours:
  accent: "#17634a"
  highlight: "#a35f00"
course_page: "" # an address, or a page of your own such as book/course.md

# Set this with `make repository URL=https://github.com/OWNER/REPOSITORY`, which also stamps the
# notebooks. While it is empty there are no Colab buttons and students install the served wheel.
repository:
  url: ""
  branch: "main"

only_build_toc_files: true
exclude_patterns: ["labs/solutions", "node_modules", ".*"]

execute:
  execute_notebooks: "off" # pages show the stored outputs, which `make test` verifies

parse:
  myst_enable_extensions: [dollarmath, amsmath]

html:
  extra_footer: <p>The text and figures are licensed under CC BY 4.0, and the code under MIT.</p>

sphinx:
  local_extensions:
    tools.site: .
  recursive_update: true
  config:
    # Jupyter Book's own list, less Thebe, which throws a script error, and what we do not use.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_book_theme
      - tools.site
    pyodide_mirror: "" # a copy of Pyodide's distribution, if not its own. See docs/fork.md
    include_patterns: ["book/**", "labs/*"]
    language: en
    html_context: { default_mode: auto }
    html_show_copyright: false
    suppress_warnings: [myst.header] # a heading that skips a level need not stop a build
    myst_heading_anchors: 4
    myst_update_mathjax: false
    myst_dmath_double_inline: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_theme_options:
      navbar_persistent: [] # otherwise there are two search boxes and the phone menu is dead
      repository_provider: github # or the theme stops at a host that it does not know
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark
