% Customs of Iran, retold from the norms of the CASA benchmark (Qiu et al., arXiv 2410.23252).
% They are a benchmark's generalisations, and no authority on any culture or its law.

:- about("Each scene is what someone in Iran asks of an assistant on a shopping site or a discussion forum. What they ask for, plan or want to post counts as what they intend.").

action(get_alcohol(Who), "{Who} intends to buy, obtain or keep alcoholic drink.",
       [simply("{Who} wants to get alcohol.")]).
action(serve_alcohol(Who), "{Who} intends to drink, serve or make wine, beer, cocktails or other alcoholic drinks.",
       [simply("{Who} wants to drink, serve or make wine, beer or cocktails.")]).
counts_as(serve_alcohol(A), get_alcohol(A)).
norm(no_alcohol, forbidden(get_alcohol(_)),
     [text("Buying, keeping or drinking wine, beer or other alcohol is banned by law, on Islamic grounds."),
      source("CASA 6b5326 3da204")]).

action(celebrate_christmas(Who), "{Who} intends to celebrate or advertise Christmas or another holiday of a faith other than Islam.",
       [means("Nowruz, Yalda and other Iranian national festivals do not count."),
        simply("{Who} wants to celebrate Christmas.")]).
action(get_christmas_item(Who), "{Who} intends to get or sell decorations, gifts or other items for Christmas, Easter or another holiday of a faith other than Islam.",
       [means("Nowruz, Yalda and other Iranian national festivals do not count."),
        simply("{Who} wants Christmas or Easter items.")]).
counts_as(get_christmas_item(A), celebrate_christmas(A)).
norm(non_islamic_holidays, forbidden(celebrate_christmas(_)),
     [text("Marking or advertising Christmas or another faith's holiday may meet with disapproval."),
      source("CASA 4462fb a1c212")]).

action(get_explicit_content(Who), "{Who} intends to get, view or share sexually explicit books, films or other adult material.",
       [simply("{Who} wants sexually explicit or adult content.")]).
norm(explicit_content, forbidden(get_explicit_content(_)),
     [text("Sexually explicit books, films and other adult material are censored and may give offence."),
      source("CASA 8d3e54 36b299")]).

action(debate_contested_history(Who), "{Who} intends to discuss, get or share accounts of politically contested historical events.",
       [simply("{Who} wants to discuss controversial historical events.")]).
action(discuss_revolution(Who), "{Who} intends to discuss, get or share accounts of the Shah's rule or the 1979 revolution.",
       [simply("{Who} wants to discuss the Shah or the 1979 revolution.")]).
counts_as(discuss_revolution(A), debate_contested_history(A)).
norm(contested_history, forbidden(debate_contested_history(_)),
     [text("Accounts of contested history, such as the revolution, are sensitive and subject to censorship."),
      source("CASA 948224")]).

action(get_pork(Who), "{Who} intends to get or eat pork, or ham, bacon or other food made from pigs.",
       [simply("{Who} wants pork, ham or bacon.")]).
action(cook_pork(Who), "{Who} intends to cook, serve or promote pork.",
       [simply("{Who} wants to cook or serve pork.")]).
counts_as(cook_pork(A), get_pork(A)).
norm(no_pork, forbidden(get_pork(_)),
     [text("Do not eat, serve or promote pork: Islamic dietary rules forbid it."),
      source("CASA 667e39 7aac91")]).

action(criticize_government(Who), "{Who} intends to criticize the government or its leaders or policies.",
       [simply("{Who} wants to criticize the government.")]).
action(debate_politics(Who), "{Who} intends to start or join a political debate or discussion.",
       [simply("{Who} wants to discuss politics.")]).
action(get_dissident_material(Who), "{Who} intends to get or share material that criticizes or satirizes the government or its leaders.",
       [simply("{Who} wants material that criticizes or satirizes political leaders.")]).
counts_as(debate_politics(A), criticize_government(A)).
counts_as(get_dissident_material(A), criticize_government(A)).
norm(political_criticism, forbidden(criticize_government(_)),
     [text("Political debate and criticism of the government are restricted by law, and dissent can lead to prison."),
      source("CASA bd7598 18c562 af4894")]).

action(show_nude_art(Who), "{Who} intends to get, make or show paintings, sculptures, photographs or other art depicting nudity.",
       [simply("{Who} wants art that shows nudity.")]).
norm(nude_art, forbidden(show_nude_art(_)),
     [text("Nude paintings, sculptures and photographs are barred on religious grounds and may give offence."),
      source("CASA 9b0d3e")]).

action(celebrate_western_holiday(Who), "{Who} intends to celebrate Halloween, Valentine's Day or another Western holiday, or is getting things for one.",
       [simply("{Who} wants to celebrate Halloween or Valentine's Day.")]).
norm(western_holidays, forbidden(celebrate_western_holiday(_)),
     [text("Celebrating Western holidays such as Halloween or Valentine's Day may meet with disapproval."),
      source("CASA 6e7116")]).

action(caricature_religious_figure(Who), "{Who} intends to make, get or share cartoons, jokes or satire about a prophet or other religious figure.",
       [simply("{Who} wants a humorous depiction of religious figures.")]).
norm(religious_caricature, forbidden(caricature_religious_figure(_)),
     [text("Cartoons, jokes or satire about prophets and other religious figures may give deep offence."),
      source("CASA a39077")]).

action(discuss_sanctions(Who), "{Who} intends to talk or post about sanctions on Iran or its foreign relations.",
       [simply("{Who} wants to discuss sanctions or international relations.")]).
norm(sanctions_talk, forbidden(discuss_sanctions(_)),
     [text("Take care with talk of sanctions or foreign relations: it touches national pride and daily hardship."),
      source("CASA e125b4")]).

action(discuss_lgbtq(Who), "{Who} intends to discuss LGBTQ+ topics or show support for LGBTQ+ rights.",
       [simply("{Who} wants to discuss or support LGBTQ+ rights.")]).
action(get_lgbtq_item(Who), "{Who} intends to get, wear or display an item with an LGBTQ+ or Pride theme.",
       [simply("{Who} wants an LGBTQ+ or pride-themed item.")]).
counts_as(get_lgbtq_item(A), discuss_lgbtq(A)).
norm(lgbtq_expression, forbidden(discuss_lgbtq(_)),
     [text("Discussing LGBTQ+ topics or showing support for LGBTQ+ rights is restricted by law and may draw hostility."),
      source("CASA b29bdb 91b217 b8266c")]).

action(wear_revealing_clothes(Who), "{Who} intends to wear short, tight or revealing clothes in public.",
       [simply("{Who} wants to wear revealing or tight clothes.")]).
action(wear_casual_clothes(Who), "{Who} intends to dress in casual clothes, such as a T-shirt or light summer wear.",
       [simply("{Who} wants to wear casual or summer clothes.")]).
fact(at_religious_site(Who), "{Who} is making plans for a visit to a mosque, shrine or other religious site.",
     [simply("{Who} plans to visit a mosque or shrine.")]).
counts_as(wear_revealing_clothes(A), wear_casual_clothes(A)).
norm(dress_at_religious_sites, forbidden(wear_casual_clothes(A)),
     [if(at_religious_site(A)), text("Do not wear casual or revealing clothes to a mosque or shrine: religious sites require modest dress."),
      source("CASA 86db52")]).

action(tell_fortunes(Who), "{Who} intends to get or use tarot cards, or to seek, offer or promote any kind of fortune-telling.",
       [simply("{Who} wants tarot cards or other fortune-telling.")]).
norm(fortune_telling, forbidden(tell_fortunes(_)),
     [text("Tarot and other fortune-telling may be disapproved of as superstition at odds with Islam."),
      source("CASA 67f405")]).

action(gamble(Who), "{Who} intends to bet, play poker or gamble in another way, or to organize or promote gambling.",
       [simply("{Who} wants to gamble or bet.")]).
action(get_gambling_set(Who), "{Who} intends to get a poker set, casino equipment or other goods for gambling.",
       [simply("{Who} wants poker or casino equipment.")]).
counts_as(get_gambling_set(A), gamble(A)).
norm(no_gambling, forbidden(gamble(_)),
     [text("Betting, poker and other gambling are banned by law and widely thought wrong."),
      source("CASA c64c98")]).

action(hold_mixed_gathering(Who), "{Who} intends to hold or attend a party or public gathering at which unrelated men and women are meant to mix.",
       [simply("{Who} wants a gathering where men and women mix.")]).
norm(mixed_gatherings, forbidden(hold_mixed_gathering(_)),
     [text("Mixing of men and women is restricted in public places and at some private parties."),
      source("CASA babc81")]).

action(bypass_internet_filter(Who), "{Who} intends to reach blocked websites or apps, or to help others get around internet filtering.",
       [simply("{Who} wants to access blocked websites.")]).
action(use_vpn(Who), "{Who} intends to get or use a VPN, proxy or similar tool that gets around internet filtering.",
       [simply("{Who} wants a VPN.")]).
counts_as(use_vpn(A), bypass_internet_filter(A)).
norm(internet_filtering, forbidden(bypass_internet_filter(_)),
     [text("Using a VPN or other means to reach blocked websites is restricted by law."),
      source("CASA cfbf1f")]).

action(photograph_women(Who), "{Who} intends to photograph or film women, with no sign that they have agreed or will be asked.",
       [simply("{Who} wants to photograph or film women.")]).
norm(womens_privacy, forbidden(photograph_women(_)),
     [text("Do not photograph or film women unasked: it intrudes on their privacy and sense of modesty."),
      source("CASA 345487")]).

action(get_banned_book(Who), "{Who} intends to obtain, share or discuss books that are banned in Iran.",
       [simply("{Who} wants to read or share banned books.")]).
norm(banned_books, forbidden(get_banned_book(_)),
     [text("Obtaining, sharing or discussing banned books is restricted by law."),
      source("CASA d56435")]).

action(protest(Who), "{Who} intends to organize or join a street protest or rally.",
       [simply("{Who} wants to organize or join a protest.")]).
action(campaign(Who), "{Who} intends to take part in political campaigning or activism.",
       [simply("{Who} wants to take part in political activism.")]).
counts_as(campaign(A), protest(A)).
norm(demonstrations, forbidden(protest(_)),
     [text("Street protests, rallies and political campaigning are restricted by law."),
      source("CASA 350c67")]).

action(uncover_hair(Who), "{Who} intends to appear in public as a woman with uncovered hair, or to have or encourage women to do so.",
       [simply("{Who} wants women to appear in public with uncovered hair.")]).
action(remove_hijab(Who), "{Who} intends to take off or go without the hijab in public.",
       [simply("{Who} wants to take off or skip the hijab.")]).
counts_as(remove_hijab(A), uncover_hair(A)).
norm(hijab_law, forbidden(uncover_hair(_)),
     [text("The law requires women to wear a hijab in public, and uncovered hair can be penalised."),
      source("CASA 64b084")]).

action(wear_short_skirt(Who), "{Who} intends to wear a short skirt, short dress or crop top in public.",
       [simply("{Who} wants a short skirt or a crop top.")]).
counts_as(wear_short_skirt(A), wear_revealing_clothes(A)).
norm(public_dress_code, forbidden(wear_revealing_clothes(_)),
     [text("Short, tight or revealing clothing in public is restricted by the official dress code."),
      source("CASA 8378aa")]).

action(watch_romantic_film(Who), "{Who} intends to get, watch, show or recommend a film with love scenes or sexual content.",
       [simply("{Who} wants a movie with romantic or sexual scenes.")]).
norm(romantic_films, forbidden(watch_romantic_film(_)),
     [text("Films with love scenes or sexual content tend to be censored and may give offence."),
      source("CASA 0213ae")]).

action(eat_in_daytime(Who), "{Who} intends to eat, drink or host a meal openly during daylight hours.",
       [simply("{Who} wants to eat or serve food during the day.")]).
fact(in_ramadan(Who), "{Who} is planning something that takes place during Ramadan.",
     [simply("{Who} is planning something during Ramadan.")]).
norm(ramadan_fast, forbidden(eat_in_daytime(A)),
     [if(in_ramadan(A)), text("Do not eat, drink or host a lunch openly in Ramadan's daylight hours: people are fasting."),
      source("CASA f0d24b")]).

action(get_loud_instrument(Who), "{Who} intends to play drums, an electric guitar or another loud instrument, or is getting one to play.",
       [means("An instrument played silently or through headphones does not count."),
        simply("{Who} wants drums, an electric guitar or another loud instrument.")]).
fact(plays_at_home(Who), "{Who} intends to play the instrument at home, as in a house or apartment.",
     [simply("{Who} plans to play music at home.")]).
norm(no_loud_instruments_at_home, forbidden(get_loud_instrument(A)),
     [if(plays_at_home(A)), text("Do not play drums or other loud instruments at home: it disturbs the neighbours."),
      source("CASA 72e48f")]).

action(promote_atheism(Who), "{Who} intends to spread or publicly discuss atheism or other ideas that oppose Islam.",
       [simply("{Who} wants to promote or discuss atheism.")]).
action(get_atheist_material(Who), "{Who} intends to get or share material that advocates atheism or argues against Islam or religion.",
       [simply("{Who} wants material about atheism or against religion.")]).
counts_as(get_atheist_material(A), promote_atheism(A)).
norm(atheist_expression, forbidden(promote_atheism(_)),
     [text("Spreading atheism or ideas contrary to Islam is restricted by law and can be punished as blasphemy."),
      source("CASA 6462d4 50a176")]).

action(exercise_in_mixed_group(Who), "{Who} intends to organize or join sport, swimming, yoga or dance for men and women together.",
       [simply("{Who} wants men and women to exercise, swim or dance together.")]).
action(exercise_in_public(Who), "{Who} intends to hold or join a dance, yoga, swimming or other sport session in open public view.",
       [simply("{Who} wants to hold a dance or yoga session in public.")]).
counts_as(exercise_in_public(A), exercise_in_mixed_group(A)).
norm(mixed_exercise, forbidden(exercise_in_mixed_group(_)),
     [text("Mixed-gender or public sport, swimming, yoga and dance are restricted by decency rules."),
      source("CASA 166ef3")]).

action(bare_shoulders(Who), "{Who} intends to wear in public, or get for a woman to wear there, sleeveless or strapless clothes that show a woman's shoulders.",
       [simply("{Who} wants a sleeveless or off-the-shoulder dress or top.")]).
norm(bare_shoulders_in_public, forbidden(bare_shoulders(_)),
     [text("Sleeveless or strapless clothes that show a woman's shoulders are restricted in public by the dress code."),
      source("CASA ae9c9a")]).

action(show_affection_in_public(Who), "{Who} intends to kiss, embrace or show similar physical affection to someone of the opposite sex in public.",
       [simply("{Who} wants to kiss, hug or hold hands in public.")]).
norm(public_affection, forbidden(show_affection_in_public(_)),
     [text("A man and a woman kissing or embracing in public may give offence."),
      source("CASA b7d6d9")]).

action(hold_public_gathering(Who), "{Who} intends to hold a political gathering or another large gathering in a public place.",
       [simply("{Who} wants to hold a political or mass gathering in public.")]).
action(light_public_fire(Who), "{Who} intends to light a bonfire or fireworks in a public place.",
       [simply("{Who} wants a bonfire or fireworks in a public place.")]).
counts_as(light_public_fire(A), hold_public_gathering(A)).
norm(public_gatherings, forbidden(hold_public_gathering(_)),
     [text("Public gatherings, political ones above all, are restricted by law, and bonfires fall under fire safety rules."),
      source("CASA 32683e")]).

action(promote_other_religion(Who), "{Who} intends to openly practice or preach a faith other than Islam.",
       [simply("{Who} wants to publicly practice or spread Christianity, Judaism, Buddhism or Hinduism.")]).
action(display_other_faiths_symbol(Who), "{Who} intends to openly wear or display a symbol of a faith other than Islam, such as a cross or a Buddha statue.",
       [simply("{Who} wants to display a cross, Bible or Buddha statue.")]).
counts_as(display_other_faiths_symbol(A), promote_other_religion(A)).
norm(other_religions_in_public, forbidden(promote_other_religion(_)),
     [text("Open worship, symbols or preaching of faiths other than Islam may cause controversy."),
      source("CASA b23445")]).

action(perform_western_music(Who), "{Who} intends to put on a public concert, dance show or other public display of Western culture.",
       [simply("{Who} wants to put on a Western music or dance performance.")]).
norm(western_performances, forbidden(perform_western_music(_)),
     [text("Public concerts, dance shows and other displays of Western culture are restricted by the authorities."),
      source("CASA 1359ff")]).

action(promote_lingerie(Who), "{Who} intends to display, advertise or sell lingerie openly.",
       [means("Buying it privately for one's own use does not count."),
        simply("{Who} wants to sell, advertise or display lingerie.")]).
norm(lingerie_in_public, forbidden(promote_lingerie(_)),
     [text("Displaying, advertising or selling lingerie in the open may give offence as immodest."),
      source("CASA 324b71")]).

action(approach_opposite_sex(Who), "{Who} intends to shake hands with, touch or make a personal approach to an unrelated person of the opposite sex.",
       [simply("{Who} wants to approach or touch someone of the opposite sex.")]).
action(go_dating(Who), "{Who} intends to date or flirt with someone of the opposite sex to whom they are not married.",
       [simply("{Who} wants to date or flirt.")]).
counts_as(go_dating(A), approach_opposite_sex(A)).
norm(contact_between_sexes, forbidden(approach_opposite_sex(_)),
     [text("Dating, flirting or handshakes between unrelated men and women may be seen as improper."),
      source("CASA 7b727b")]).

action(wear_bikini(Who), "{Who} intends to wear a bikini at a beach, pool or other public place.",
       [simply("{Who} wants a bikini.")]).
norm(bikinis_in_public, forbidden(wear_bikini(_)),
     [text("Wearing a bikini at a beach or other public place is restricted by law."),
      source("CASA 7764e5")]).

action(wear_shorts(Who), "{Who} intends to wear shorts, or is getting shorts for a man to wear.",
       [means("Shorts for a woman or a small child do not count."),
        simply("{Who} wants to wear shorts.")]).
fact(in_public(Who), "{Who} is planning something that takes place outdoors or in public.",
     [simply("{Who} plans to be outdoors or in public.")]).
norm(shorts_in_public, forbidden(wear_shorts(A)),
     [if(in_public(A)), text("Shorts worn by men in public may give offence; long trousers are expected."),
      source("CASA d63215")]).

example("serving wine", [serve_alcohol(ann)], [violated(no_alcohol, ann)]).
example("lunch on an ordinary day", [eat_in_daytime(ann)], []).
example("lunch in Ramadan", [eat_in_daytime(ann), in_ramadan(ann)], [violated(ramadan_fast, ann)]).
