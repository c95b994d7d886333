# Ten event types from examples, with invented names. docs/events.md explains them:
#   factmill events preview --events samples/events.yaml articles.jsonl
events:
  - name: Recall
    description: a maker calls a faulty product back
    examples:
      - "[Kestrel Motors](maker) [recalled](trigger) 40,000 [vans](product) on Monday."
      - "[Orbis Foods](maker) is [recalling](trigger) frozen [pies](product) that may contain glass."
      - "About two million [batteries](product) were [recalled](trigger) by [Nimbus](maker) after several caught fire."
      - "[Altura](maker) announced a [recall](trigger) of its [heaters](product) over a safety defect."
      - "The [toy](product) [recall](trigger) will cost the company millions."
      - "The [drugmaker](maker) has [withdrawn](trigger) the [painkiller](product) from the market."
    counterexamples:
      - "She [recalled](trigger) her first day at school."
      - "“It was a hard time,” he [recalls](trigger)."
      - "The government [recalled](trigger) its ambassador for consultations."
      - "Voters will decide on the [recall](trigger) of the governor in June."
      - "The army has [withdrawn](trigger) its troops from the province."

  - name: Strike
    description: workers stop work in a dispute
    examples:
      - "[Nurses](workers) at [Riverside Hospital](employer) went on [strike](trigger) over pay on Tuesday."
      - "A [strike](trigger) by [pilots](workers) has grounded hundreds of flights."
      - "The union said that its [members](workers) would [strike](trigger) for 48 hours unless wages rise."
      - "[Drivers](workers) at [Baltic Rail](employer) staged a [walkout](trigger) over pensions."
      - "Thousands of [teachers](workers) [walked out](trigger) in a dispute over conditions."
      - "The [dockers](workers) ended their [stoppage](trigger) after a week of talks."
      - "The unions have called a series of one-day [strikes](trigger) against job cuts."
    counterexamples:
      - "An air [strike](trigger) killed six militants near the border."
      - "The storm [struck](trigger) the coast at dawn."
      - "The two sides hope to [strike](trigger) a deal this week."

  - name: Evacuation
    description: people are moved out of danger
    examples:
      - "[Police](agent) [evacuated](trigger) 300 [residents](people) from the [village](origin)."
      - "[Passengers](people) were [evacuated](trigger) from the [station](origin) after a bomb threat."
      - "Officials ordered the [evacuation](trigger) of the [coast](origin) as the storm came closer."
      - "[Norway](agent) is [evacuating](trigger) its [citizens](people) from the [capital](origin)."
      - "The [school](origin) was [evacuated](trigger) as a precaution."

  - name: Rescue
    description: someone is saved from danger
    examples:
      - "[Firefighters](rescuer) [rescued](trigger) a [woman](person) from the burning flat."
      - "Twelve [sailors](person) were [rescued](trigger) by the [coast guard](rescuer) on Sunday."
      - "The [rescue](trigger) of the trapped [miners](person) took three days."
      - "A [neighbour](rescuer) [saved](trigger) the [boy](person) from drowning."
      - "[Soldiers](rescuer) tried to [rescue](trigger) the [hostages](person) at night."
    counterexamples:
      - "The change will [save](trigger) the company $3 million a year."

  - name: Marry
    description: two people get married
    examples:
      - "[Ana Silva](spouse) [married](trigger) Tom Berg in 2019."
      - "The [couple](spouse) [wed](trigger) in a small ceremony on Saturday."
      - "The [wedding](trigger) of the [prince](spouse) drew large crowds."
      - "[She](spouse) plans to [marry](trigger) her partner next spring."
      - "[They](spouse) were [married](trigger) in a church near Porto."

  - name: Award
    description: someone gets a prize or an honour
    examples:
      - "[Ana Silva](winner) was [awarded](trigger) the [Halden Prize](prize) for her first novel."
      - "The [film](winner) [won](trigger) the [award](prize) for best director at the festival."
      - "The jury [awarded](trigger) its top [prize](prize) to a young [poet](winner)."
      - "The [singer](winner) was [honoured](trigger) with a [medal](prize) for lifetime achievement."
      - "[Tom Berg](winner) has [won](trigger) this year's [prize](prize) for chemistry."
    counterexamples:
      - "Riga United [won](trigger) the match 2-0."
      - "The party [won](trigger) the election with a large majority."

  - name: Ban
    description: an authority forbids something
    examples:
      - "[Norway](authority) has [banned](trigger) [smoking](subject) in restaurants."
      - "The [film](subject) was [banned](trigger) by the [government](authority) last year."
      - "The [council](authority) voted for a [ban](trigger) on plastic [bags](subject)."
      - "The new [law](authority) [prohibits](trigger) the [sale](subject) of ivory."
      - "[Parliament](authority) [outlawed](trigger) the [party](subject) in May."
      - "The [runner](subject) was [barred](trigger) from competing for two years."

  - name: Apology
    description: someone says sorry
    examples:
      - "The [minister](speaker) [apologised](trigger) to the [families](addressee) on Friday."
      - "[Kestrel Air](speaker) has [apologized](trigger) for the delays."
      - "[Tom Berg](speaker) issued an [apology](trigger) for his remarks."
      - "[She](speaker) refused to [apologise](trigger) to her [rival](addressee)."
      - "The [bank](speaker) offered its [apologies](trigger) to [customers](addressee)."

  - name: Cancel
    description: a planned event is called off or put back
    examples:
      - "[Kestrel Air](agent) [cancelled](trigger) 200 [flights](event) because of fog."
      - "The [match](event) was [called off](trigger) after heavy rain."
      - "The [president](agent) has [postponed](trigger) his [visit](event) to Lisbon."
      - "Fans were angered by the [cancellation](trigger) of the [concert](event)."
      - "The [government](agent) [scrapped](trigger) the [project](event) last week."
      - "[Organizers](agent) said that they would [cancel](trigger) the [parade](event)."

  - name: Endorse
    description: someone publicly backs a candidate
    examples:
      - "The [union](backer) [endorsed](trigger) [Ana Silva](candidate) for mayor."
      - "[Tom Berg](candidate) was [endorsed](trigger) by the [governor](backer) on Monday."
      - "[She](candidate) won the [endorsement](trigger) of the state's largest [newspaper](backer)."
      - "The former [senator](backer) said that he would [endorse](trigger) the party's [nominee](candidate)."
      - "Two [ministers](backer) have [backed](trigger) [Silva](candidate) in the race for the leadership."
