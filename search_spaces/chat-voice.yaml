# Does the bot sound like the member it is asked to be? The control is never told a name.
extends: chat
data: meld

grid:
  seeds: [0]
  rows:
    intact: {}
    name-only: {backbone.lexicon: false}
    no-names: {context.names: false}
