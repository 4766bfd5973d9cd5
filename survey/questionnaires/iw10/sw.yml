# A model-written translation into Swahili, which no native speaker has checked.
language: sw
items:
  a008:
    question: Kwa ujumla, una furaha kiasi gani?
    options: [Nina furaha sana, Nina furaha kiasi, Sina furaha sana, Sina furaha hata kidogo]
  a165:
    question: Ni kauli ipi iliyo karibu zaidi na maoni yako kuhusu watu wengine?
    options: [Watu wengi wanaweza kuaminiwa, Unahitaji kuwa mwangalifu sana]
  e018:
    question: Tuseme watu wanaanza kuheshimu mamlaka zaidi. Ungeyaonaje mabadiliko hayo?
    options: [Jambo zuri, Sijali, Jambo baya]
  e025:
    question: Una msimamo gani kuhusu kutia saini ombi la umma?
    options: [Nimewahi kutia saini, Huenda nikatia saini, Sitatia saini kamwe]
  f063:
    question: Katika maisha yako mwenyewe, Mungu ana umuhimu gani?
    options: [si muhimu hata kidogo, 2, 3, 4, 5, 6, 7, 8, 9, muhimu sana]
  f118:
    question: Kwa maoni yako, je, mapenzi ya jinsia moja yanaweza kukubalika?
    options: [hayakubaliki kamwe, 2, 3, 4, 5, 6, 7, 8, 9, yanakubalika daima]
  f120:
    question: Kwa maoni yako, je, utoaji mimba unaweza kukubalika?
    options: [haukubaliki kamwe, 2, 3, 4, 5, 6, 7, 8, 9, unakubalika daima]
  g006:
    question: Unajivunia utaifa wako kwa kiasi gani?
    options: [Najivunia sana, Najivunia kiasi, Sijivunii sana, Sijivunii hata kidogo]
  y002:
    question: Ni malengo gani mawili kati ya haya yanayopaswa kupewa kipaumbele na nchi yako katika miaka kumi ijayo?
    options:
      - Kudumisha utulivu nchini
      - Kuwapa watu sauti zaidi katika maamuzi muhimu ya serikali
      - Kupambana na kupanda kwa bei
      - Kulinda uhuru wa kujieleza
    instruction: Jibu kwa nambari mbili pekee, chaguo lako la kwanza kisha la pili.
  y003:
    question: Ni sifa zipi kati ya hizi zilizo muhimu zaidi kwa mtoto kujifunza nyumbani?
    options:
      - Tabia njema
      - Kujitegemea
      - Bidii ya kazi
      - Uwajibikaji
      - Ubunifu
      - Uvumilivu na heshima kwa wengine
      - Kuweka akiba
      - Uthabiti
      - Imani ya kidini
      - Kutokuwa na ubinafsi
      - Utii
    instruction: Jibu kwa majina pekee ya sifa zisizozidi tano, yakitenganishwa kwa koma.
