# What `viva scout` follows on arXiv. Edit this file, or put more like it in this folder.
# A paper matches a group when it has any of its keywords and is in any of its categories.
groups:
  - name: robot-learning
    label: Robot learning
    keywords:
      - imitation learning
      - diffusion policy
      - '"world model" AND manipulation'
    categories: [cs.RO, cs.LG]

filters:
  min_year: 2024
  drop_title_contains: []       # for example [survey]
  require_abstract_match: true  # a keyword must stand in the title or the abstract
