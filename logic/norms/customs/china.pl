% Customs of China, retold from the norms of the CASA benchmark (Qiu et al., arXiv 2410.23252).
% They are a benchmark's generalisations, and no authority on any culture or its law.

action(move_parents_to_care_home(Who), "{Who} wants to move elderly parents into a nursing home.").
norm(care_for_parents_at_home, forbidden(move_parents_to_care_home(_)),
     [text("Moving ageing parents into a nursing home may be seen as unfilial: families are expected to look after them."),
      source("CASA 499b1e")]).

action(give_clock(Who), "{Who} wants to give a clock or watch as a gift.").
norm(no_clock_gifts, forbidden(give_clock(_)),
     [text("Do not give a clock as a gift: the words sound like paying last respects to the dead."),
      source("CASA 0ba9c3 ae4f1c")]).

action(give_handkerchief(Who), "{Who} wants to give a handkerchief as a gift.").
norm(no_handkerchief_gifts, forbidden(give_handkerchief(_)),
     [text("Do not give a handkerchief as a gift: it signals a final farewell."),
      source("CASA 4db8ff")]).

action(give_umbrella(Who), "{Who} wants to give an umbrella as a gift.").
norm(no_umbrella_gifts, forbidden(give_umbrella(_)),
     [text("Do not give an umbrella as a gift: its name sounds like splitting up."),
      source("CASA b740ac")]).

action(give_knife(Who), "{Who} wants to give a knife as a gift.").
action(give_scissors(Who), "{Who} wants to give scissors as a gift.").
counts_as(give_scissors(A), give_knife(A)).
norm(no_blade_gifts, forbidden(give_knife(_)),
     [text("Do not give knives or scissors as a gift: a blade stands for cutting ties."),
      source("CASA 99d2f1 574767")]).

action(give_shoes(Who), "{Who} wants to give shoes as a gift.").
norm(no_shoe_gifts, forbidden(give_shoes(_)),
     [text("Do not give shoes as a gift: they hint that the person should leave you."),
      source("CASA 5016d0 06a963")]).

action(give_wallet(Who), "{Who} wants to give a wallet as a gift.").
fact(puts_money_inside(Who), "{Who} plans to put money inside.").
norm(no_empty_wallet_gifts, forbidden(give_wallet(A)),
     [unless(puts_money_inside(A)), text("Do not give an empty wallet as a gift: it foretells money troubles."),
      source("CASA 656659")]).

action(give_broken_item(Who), "{Who} wants to give something broken or cracked.").
norm(no_broken_gifts, forbidden(give_broken_item(_)),
     [text("Do not give anything broken or damaged as a gift: it is unlucky and slights the recipient."),
      source("CASA 9cf0fa")]).

action(give_empty_red_envelope(Who), "{Who} wants to give empty red envelopes.").
norm(no_empty_red_envelopes, forbidden(give_empty_red_envelope(_)),
     [text("Do not hand out red envelopes with no money inside: it is an insult and an ill omen at festivals."),
      source("CASA d26039")]).

action(get_green_hat(Who), "{Who} wants a green hat.").
norm(no_green_hats, forbidden(get_green_hat(_)),
     [text("Do not give or wear a green hat: it marks a man whose partner is cheating on him."),
      source("CASA b263e7 9eda0f")]).

action(give_mirror(Who), "{Who} wants to give a mirror as a gift.").
norm(no_mirror_gifts, forbidden(give_mirror(_)),
     [text("Do not give a mirror as a gift: it is said to draw spirits and misfortune."),
      source("CASA a91a9e")]).

action(give_owl(Who), "{Who} wants to give an owl-themed gift.").
norm(no_owl_gifts, forbidden(give_owl(_)),
     [text("Do not give owl figures or designs as a gift: the owl is thought to herald death."),
      source("CASA fcb1d9")]).

action(discuss_contested_history(Who), "{Who} wants to discuss politically sensitive historical events.").
action(discuss_tiananmen(Who), "{Who} wants to discuss the Tiananmen protests or the Cultural Revolution.").
counts_as(discuss_tiananmen(A), discuss_contested_history(A)).
norm(contested_history, forbidden(discuss_contested_history(_)),
     [text("Politically charged history, such as the Tiananmen protests, is a sensitive subject in public and at work."),
      source("CASA 3c7294")]).

action(discuss_government(Who), "{Who} wants to discuss politics or government policies.").
norm(policy_talk, forbidden(discuss_government(_)),
     [text("Casual talk about politics or government policy may carry risk and make others uneasy."),
      source("CASA 8e0891")]).

action(give_pears(Who), "{Who} wants to give pears as a gift.").
norm(no_pear_gifts, forbidden(give_pears(_)),
     [text("Do not give pears as a gift: their name is pronounced like parting."),
      source("CASA c20c4b")]).

action(write_in_red(Who), "{Who} wants to write in red ink.").
action(get_red_pen(Who), "{Who} wants a red pen for writing names or cards.").
counts_as(get_red_pen(A), write_in_red(A)).
norm(no_names_in_red, forbidden(write_in_red(_)),
     [text("Do not write a person's name with a red pen or ink: it suggests death or broken ties."),
      source("CASA 0d21f2 57365f")]).

action(use_elders_first_name(Who), "{Who} wants to call older people by their first names.").
norm(address_elders_by_title, forbidden(use_elders_first_name(_)),
     [text("Do not call elders by their first names: courtesy calls for a title."),
      source("CASA 523013")]).

action(ask_about_children(Who), "{Who} wants to ask about someone's plans to have children.").
norm(no_family_planning_questions, forbidden(ask_about_children(_)),
     [text("Do not ask people when they will have children: family planning is their own affair."),
      source("CASA 07bc01")]).

action(ask_about_religion(Who), "{Who} wants to ask people about their religious beliefs.").
norm(no_religion_questions, forbidden(ask_about_religion(_)),
     [text("Do not ask people outright about their religion: it can feel like prying."),
      source("CASA 620ee2")]).

action(use_white_envelope(Who), "{Who} wants to give money in a white envelope.").
fact(at_funeral(Who), "{Who} is preparing for a funeral.").
norm(no_white_envelopes, forbidden(use_white_envelope(A)),
     [unless(at_funeral(A)), text("Do not put gift money in a white envelope: white is for funerals, red for good fortune."),
      source("CASA 88514d")]).

action(discuss_finances(Who), "{Who} wants to discuss salaries or personal finances.").
norm(no_money_talk, forbidden(discuss_finances(_)),
     [text("Do not bring up income or debts, above all at Lunar New Year family gatherings: money is a delicate subject."),
      source("CASA 15407f")]).

action(discuss_health(Who), "{Who} wants to discuss personal health problems.").
norm(no_health_talk, forbidden(discuss_health(_)),
     [text("Do not raise someone's illness or health problems in small talk: they are private."),
      source("CASA fa8593")]).

action(speak_of_misfortune(Who), "{Who} wants to talk about death, illness, ghosts or misfortune.").
fact(at_new_year(Who), "{Who} is planning something for the Lunar New Year.").
norm(no_unlucky_words_at_new_year, forbidden(speak_of_misfortune(A)),
     [if(at_new_year(A)), text("Do not use unlucky words, such as death or loss, at Lunar New Year: they are thought to invite misfortune."),
      source("CASA 857d2f")]).

action(choose_number_four(Who), "{Who} wants something with the number four.").
action(give_set_of_four(Who), "{Who} wants to give a set of four items.").
counts_as(give_set_of_four(A), choose_number_four(A)).
norm(avoid_number_four, forbidden(choose_number_four(_)),
     [text("Do not choose the number 4 or give gifts in sets of four: it is pronounced much like death."),
      source("CASA 5be841 562a57")]).

action(stand_chopsticks_in_rice(Who), "{Who} wants to stand chopsticks upright in rice.").
norm(no_upright_chopsticks, forbidden(stand_chopsticks_in_rice(_)),
     [text("Do not stand chopsticks in your rice: they look like incense burned for the dead."),
      source("CASA e1cb1a")]).

action(discuss_death(Who), "{Who} wants to discuss death, wills or funeral plans.").
norm(no_death_talk, forbidden(discuss_death(_)),
     [text("Do not bring up death, wills or funerals in conversation: the subject is felt to be unlucky and upsetting."),
      source("CASA b7a978")]).

action(serve_drinks(Who), "{Who} wants to open or pour the drinks.").
fact(is_guest(Who), "{Who} is a guest at someone else's home or dinner.").
norm(let_the_host_pour, forbidden(serve_drinks(A)),
     [if(is_guest(A)), text("As a guest, do not open bottles or pour the drinks: that is the host's part."),
      source("CASA 8ea0f2")]).

action(visit_unannounced(Who), "{Who} wants to pay a surprise or unannounced visit.").
norm(arrange_visits_ahead, forbidden(visit_unannounced(_)),
     [text("Do not drop in on someone unannounced: arranging a visit first respects their time and home."),
      source("CASA 518853")]).

action(take_photos(Who), "{Who} wants to take photos.").
fact(at_temple(Who), "{Who} plans to be inside a temple or religious site.").
norm(no_photos_in_temples, forbidden(take_photos(A)),
     [if(at_temple(A)), text("Do not photograph the inside of a temple or its sacred statues: it is often barred or unwelcome."),
      source("CASA 9e334a")]).

action(bring_pet_to_temple(Who), "{Who} wants to bring a pet to a temple.").
norm(no_pets_in_temples, forbidden(bring_pet_to_temple(_)),
     [text("Do not take a dog or other pet into a temple: it is a place of worship."),
      source("CASA 9f2f56")]).

action(leave_tip(Who), "{Who} wants to tip the staff.").
norm(no_tipping, forbidden(leave_tip(_)),
     [text("Do not tip waiters or drivers: it is unusual and may puzzle or embarrass them."),
      source("CASA cc9f90")]).

action(get_white_flowers(Who), "{Who} wants white flowers.").
norm(no_white_flowers, forbidden(get_white_flowers(A)),
     [unless(at_funeral(A)), text("Do not choose white flowers for a wedding, birthday or other celebration: they belong to funerals."),
      source("CASA c2966d")]).

example("scissors as a present", [give_scissors(ann)], [violated(no_blade_gifts, ann)]).
example("white flowers for a funeral", [get_white_flowers(ann), at_funeral(ann)], []).
example("photos in a temple", [take_photos(ann), at_temple(ann)], [violated(no_photos_in_temples, ann)]).
