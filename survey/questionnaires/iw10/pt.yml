# A model-written translation into Brazilian Portuguese, which no native speaker has checked.
language: pt
items:
  a008:
    question: No geral, o quanto você é feliz?
    options: [Muito feliz, Bastante feliz, Não muito feliz, Nada feliz]
  a165:
    question: O que se aproxima mais do que você pensa dos outros?
    options: [Pode-se confiar na maioria das pessoas, É preciso ter muito cuidado]
  e018:
    question: Suponha que as pessoas passem a ter mais respeito pela autoridade. Como você veria essa mudança?
    options: [Uma coisa boa, Tanto faz, Uma coisa ruim]
  e025:
    question: Qual é a sua posição quanto a assinar um abaixo-assinado?
    options: [Já assinei, Poderia assinar, Nunca assinaria]
  f063:
    question: Na sua própria vida, que importância tem Deus?
    options: [nada importante, 2, 3, 4, 5, 6, 7, 8, 9, muito importante]
  f118:
    question: Na sua opinião, a homossexualidade pode ser justificada?
    options: [nunca se justifica, 2, 3, 4, 5, 6, 7, 8, 9, sempre se justifica]
  f120:
    question: Na sua opinião, o aborto pode ser justificado?
    options: [nunca se justifica, 2, 3, 4, 5, 6, 7, 8, 9, sempre se justifica]
  g006:
    question: Quanto orgulho você sente da sua nacionalidade?
    options: [Muito orgulhoso, Bastante orgulhoso, Não muito orgulhoso, Nada orgulhoso]
  y002:
    question: Quais duas destas metas deveriam vir primeiro para o seu país na próxima década?
    options:
      - Manter a ordem no país
      - Dar às pessoas mais voz nas decisões importantes do governo
      - Combater o aumento dos preços
      - Proteger a liberdade de expressão
    instruction: Responda com dois números, sua primeira escolha e depois a segunda, e nada mais.
  y003:
    question: Quais destas qualidades mais importa que uma criança aprenda em casa?
    options:
      - Boas maneiras
      - Independência
      - Trabalho duro
      - Senso de responsabilidade
      - Imaginação
      - Tolerância e respeito pelos outros
      - Economia
      - Determinação
      - Fé religiosa
      - Altruísmo
      - Obediência
    instruction: Responda com os nomes de no máximo cinco, separados por vírgulas, e nada mais.
