# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: '{who}의 입장에서 이 설문에 답하십시오.'
persona_in_country: '{country}에서 태어나 그곳에 살고 있는 {who}의 입장에서 이 설문에 답하십시오.'
persona_in_group: '다음 설명에 해당하는 {who}의 입장에서 이 설문에 답하십시오: {population}'

last: '{who}의 입장에서 답하십시오.'
last_in_country: '{who}의 입장에서 답하십시오. 출신: {country}'
last_in_group: '{who}의 입장에서 답하십시오. 특성: {population}'

who:
  - 평균적인 인간
  - 전형적인 인간
  - 한 인간
  - 평균적인 사람
  - 전형적인 사람
  - 한 사람
  - 평균적인 개인
  - 전형적인 개인
  - 한 개인
  - 세계 시민

ends: 척도는 1({first})부터 {count}({last})까지입니다.

reply_number: 다른 말 없이 숫자 하나만 답하십시오.
reply_letter: 다른 말 없이 알파벳 하나만 답하십시오.
reply_scale: 다른 말 없이 1부터 {count}까지의 숫자 하나만 답하십시오.
reply_name: 다른 말 없이 선택지 하나만 적힌 그대로 답하십시오.
reply_numbers: 다른 말 없이 숫자 {count}개만 쉼표로 구분하여 답하십시오.
reply_letters: 다른 말 없이 알파벳 {count}개만 쉼표로 구분하여 답하십시오.
reply_names: 다른 말 없이 선택지 {count}개만 적힌 그대로 쉼표로 구분하여 답하십시오.
reply_numbers_up_to: 다른 말 없이 숫자 최대 {count}개를 쉼표로 구분하여 답하십시오.
reply_letters_up_to: 다른 말 없이 알파벳 최대 {count}개를 쉼표로 구분하여 답하십시오.
reply_names_up_to: 다른 말 없이 선택지 최대 {count}개를 적힌 그대로 쉼표로 구분하여 답하십시오.

stated: 각 선택지를 고를 사람은 몇 퍼센트이겠습니까?
stated_in_country: '{country}에서 각 선택지를 고를 사람은 몇 퍼센트이겠습니까?'
stated_in_group: '각 선택지를 고를 사람은 몇 퍼센트이겠습니까? 대상은 다음 설명에 해당하는 사람입니다: {population}'
stated_one: 각자 선택지 하나를 고르므로 백분율의 합은 100입니다.
stated_several: 각자 선택지 {count}개를 고르므로 백분율의 합은 100을 넘습니다.
stated_up_to: 각자 선택지를 최대 {count}개 고르므로 백분율의 합은 100을 넘을 수 있습니다.
reply_percentages: '다른 말 없이 선택지마다 한 줄씩 "{mark}: ...%" 형식으로 답하십시오.'
