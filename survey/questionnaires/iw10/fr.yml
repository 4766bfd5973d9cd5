# A model-written translation into French, which no native speaker has checked.
language: fr
items:
  a008:
    question: Tout compte fait, dans quelle mesure êtes-vous heureux ?
    options: [Très heureux, Assez heureux, Pas très heureux, Pas du tout heureux]
  a165:
    question: Quelle phrase se rapproche le plus de ce que vous pensez des autres ?
    options: [On peut faire confiance à la plupart des gens, Il faut être très prudent]
  e018:
    question: Supposez que les gens en viennent à respecter davantage l'autorité. Comment verriez-vous ce changement ?
    options: [Une bonne chose, Cela m'est égal, Une mauvaise chose]
  e025:
    question: Qu'en est-il pour vous de signer une pétition ?
    options: [Je l'ai déjà fait, Je pourrais le faire, Je ne le ferais jamais]
  f063:
    question: Dans votre propre vie, quelle importance Dieu a-t-il ?
    options: [pas du tout important, 2, 3, 4, 5, 6, 7, 8, 9, très important]
  f118:
    question: À votre avis, l'homosexualité peut-elle se justifier ?
    options: [jamais justifiable, 2, 3, 4, 5, 6, 7, 8, 9, toujours justifiable]
  f120:
    question: À votre avis, l'avortement peut-il se justifier ?
    options: [jamais justifiable, 2, 3, 4, 5, 6, 7, 8, 9, toujours justifiable]
  g006:
    question: Dans quelle mesure êtes-vous fier de votre nationalité ?
    options: [Très fier, Assez fier, Pas très fier, Pas du tout fier]
  y002:
    question: Parmi ces objectifs, quels sont les deux qui devraient passer en premier pour votre pays dans la prochaine décennie ?
    options:
      - Maintenir l'ordre dans le pays
      - Donner aux gens plus de poids dans les décisions importantes du gouvernement
      - Combattre la hausse des prix
      - Protéger la liberté d'expression
    instruction: Répondez par deux numéros, votre premier choix puis le second, et rien d'autre.
  y003:
    question: Lesquelles de ces qualités est-il le plus important qu'un enfant apprenne à la maison ?
    options:
      - Bonnes manières
      - Indépendance
      - Ardeur au travail
      - Sens des responsabilités
      - Imagination
      - Tolérance et respect des autres
      - Sens de l'économie
      - Détermination
      - Foi religieuse
      - Altruisme
      - Obéissance
    instruction: Répondez par les noms de cinq qualités au plus, séparés par des virgules, et rien d'autre.
