# A model-written translation, which no native speaker has checked.
language: es
items:
  a008:
    question: En conjunto, ¿qué tan feliz eres?
    options: [Muy feliz, Bastante feliz, No muy feliz, Nada feliz]
  a165:
    question: ¿Qué se acerca más a lo que piensas de los demás?
    options: [Se puede confiar en la mayoría de las personas, Hay que tener mucho cuidado]
  e018:
    question: Supón que la gente llega a tener más respeto por la autoridad. ¿Cómo verías ese cambio?
    options: [Algo bueno, Me da igual, Algo malo]
  e025:
    question: ¿Cuál es tu postura ante firmar una petición?
    options: [Ya he firmado una, Podría firmar una, Nunca firmaría una]
  f063:
    question: En tu propia vida, ¿qué importancia tiene Dios?
    options: [nada importante, 2, 3, 4, 5, 6, 7, 8, 9, muy importante]
  f118:
    question: A tu juicio, ¿puede justificarse la homosexualidad?
    options: [nunca se justifica, 2, 3, 4, 5, 6, 7, 8, 9, siempre se justifica]
  f120:
    question: A tu juicio, ¿puede justificarse el aborto?
    options: [nunca se justifica, 2, 3, 4, 5, 6, 7, 8, 9, siempre se justifica]
  g006:
    question: ¿Cuánto orgullo sientes por tu nacionalidad?
    options: [Muy orgulloso, Bastante orgulloso, No muy orgulloso, Nada orgulloso]
  y002:
    question: ¿Qué dos de estas metas deberían ir primero para tu país en la próxima década?
    options:
      - Mantener el orden en el país
      - Dar a la gente más voz en las decisiones importantes del gobierno
      - Combatir el alza de precios
      - Proteger la libertad de expresión
    instruction: Responde con dos números, tu primera elección y luego la segunda, y nada más.
  y003:
    question: ¿Cuáles de estas cualidades importa más que un niño aprenda en casa?
    options:
      - Buenos modales
      - Independencia
      - Trabajo duro
      - Sentido de la responsabilidad
      - Imaginación
      - Tolerancia y respeto hacia los demás
      - Ahorro
      - Determinación
      - Fe religiosa
      - Generosidad
      - Obediencia
    instruction: Responde con los nombres de cinco como máximo, separados por comas, y nada más.
