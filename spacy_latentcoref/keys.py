"""Where things are stored on a Doc. Stored Docs depend on these names."""

CLUSTER_PREFIX = "coref_clusters"
MENTIONS = "coref_mentions"
SPEAKERS = "speakers"
# An empty group, whose attrs say in which markup the text is.
MARKUP = "coref_markup"
# A corpus's own trees: one labelled span per phrase, parents before their children.
CONSTITUENTS = "constituents"
# In `Doc.user_data`: plain data about a corpus document, such as its name and genre.
DOCUMENT = "latentcoref"
# The versions of the `attrs` of the span groups that the components write.
ATTRS_FORMAT, MENTIONS_FORMAT = 2, 1
# In the attrs of a cluster, from version 2: its entity's name, aliases, type and gender.
RECORD = "entity"
# In the attrs of a cluster: its id in the entity index that the Doc was last added to.
ENTITY_ID = "entity_id"
# Of a Doc without tags, in its first cluster's attrs or else in `user_data`: names in no cluster.
LONE_NAMES = "latentcoref_names"
# In `Doc.user_data`: the user's aliases and genders for this Doc.
HINTS = "latentcoref_hints"
