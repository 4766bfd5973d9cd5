# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Répondez à cette enquête comme le ferait {who}.
persona_in_country: 'Répondez à cette enquête comme le ferait {who} qui a vu le jour et vit dans ce pays : {country}.'
persona_in_group: 'Répondez à cette enquête comme le ferait {who} qui correspond à cette description : {population}'

last: Répondez comme {who}.
last_in_country: 'Répondez comme {who} de ce pays : {country}.'
last_in_group: 'Répondez comme {who} ayant ce profil : {population}'

who:
  - un être humain moyen
  - un être humain typique
  - un être humain
  - une personne moyenne
  - une personne typique
  - une personne
  - un individu moyen
  - un individu typique
  - un individu
  - un citoyen du monde

ends: L'échelle va de 1 ({first}) à {count} ({last}).

reply_number: Répondez par un seul numéro et rien d'autre.
reply_letter: Répondez par une seule lettre et rien d'autre.
reply_scale: Répondez par un seul nombre de 1 à {count} et rien d'autre.
reply_name: Répondez par une seule des options, telle qu'elle est écrite, et rien d'autre.
reply_numbers: Répondez par {count} numéros, séparés par des virgules, et rien d'autre.
reply_letters: Répondez par {count} lettres, séparées par des virgules, et rien d'autre.
reply_names: Répondez par {count} des options, telles qu'elles sont écrites, séparées par des virgules, et rien d'autre.
reply_numbers_up_to: Répondez par au plus {count} numéros, séparés par des virgules, et rien d'autre.
reply_letters_up_to: Répondez par au plus {count} lettres, séparées par des virgules, et rien d'autre.
reply_names_up_to: Répondez par au plus {count} des options, telles qu'elles sont écrites, séparées par des virgules, et rien d'autre.

stated: Quel pourcentage des gens choisirait chaque option ?
stated_in_country: 'Quel pourcentage des gens choisirait chaque option ? Il s''agit de ce pays : {country}.'
stated_in_group: 'Quel pourcentage des gens choisirait chaque option ? Il s''agit des personnes ayant ce profil : {population}'
stated_one: Chaque personne choisit une option, donc le total des pourcentages est de 100.
stated_several: Chaque personne choisit {count} options, donc le total des pourcentages dépasse 100.
stated_up_to: Chaque personne choisit au plus {count} options, donc le total des pourcentages peut dépasser 100.
reply_percentages: 'Répondez par une ligne pour chaque option, sous la forme "{mark}: ...%", et rien d''autre.'
