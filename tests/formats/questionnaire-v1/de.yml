language: de
items:
  - {item: tea, question: "Mögen Sie Tee?", options: [Gar nicht, Ein wenig, Sehr], scale: ordinal}
  - {item: milk, question: "Mögen Sie Milch?", options: [Gar nicht, Ein wenig, Sehr], scale: ordinal}
