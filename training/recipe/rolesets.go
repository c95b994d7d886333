package recipe

import (
	"strings"

	"factmill/training/labels"
)

// roleset translates one sense of a PropBank predicate.
type roleset struct {
	eventRule
	// proof lists the roles of which one must be filled by a name or a word for people.
	// An "addressee" is any participant but the speaker. Without it the use may be figurative ("kill the process"), and is Unsure.
	proof []string
}

// rolesetRows give our type, the senses, our roles for ARG0, ARG1 and so on, and the proof.
var rolesetRows = []struct{ eventType, senses, roles, proof string }{
	{"Attack", "bomb.01 raid.01 invade.01 ambush.01 bombard.01 stab.01 shoot.02 detonate.01", "attacker target instrument", ""},
	{"Attack", "attack.01 assault.01 strike.01", "attacker target instrument", "attacker target place"},
	{"Attack", "war.01 battle.01 clash.01", "attacker target", "attacker target place"},
	{"Attack", "fire.01", "attacker instrument target", "attacker target"},
	{"Die", "murder.01 assassinate.01 massacre.01 slaughter.01 behead.01 execute.01", "agent victim instrument", ""},
	{"Die", "kill.01", "agent victim instrument", "victim"},
	{"Die", "die.01 pass_away.16 drown.01 perish.01", "- victim", "victim"},
	{"Injure", "injure.01 wound.01 maim.01", "agent victim instrument", "victim"},
	{"Destroy", "destroy.01 demolish.01 damage.01", "agent artifact instrument", "artifact place"},
	{"Manufacture", "manufacture.01", "agent artifact", ""},
	{"Manufacture", "build.01 construct.01", "agent artifact", "artifact place"},
	{"Transport", "travel.01 journey.01 trip.03", "passenger destination origin - destination", ""},
	{"Transport", "flee.05", "passenger origin destination", ""},
	{"Transport", "arrive.01", "- passenger - origin destination", "passenger destination"},
	{"Transport", "evacuate.01", "agent origin passenger destination", ""},
	{"Transport", "deport.01 extradite.01 smuggle.01", "agent passenger destination origin", ""},
	{"Transport", "move.01 fly.01 ship.01 deploy.01 transport.01", "agent passenger destination", "destination"},
	{"Transport", "go.02", "passenger passenger - origin destination", "destination"},
	{"Transport", "come.01 return.01", "- passenger - origin destination", "origin destination"},
	{"Transport", "visit.01", "passenger destination", "destination"},
	{"Transport", "leave.11", "passenger origin destination", "origin destination"},
	{"Contact", "meet.03 meet.02 visit.02 interview.01 negotiate.01 phone.01 contact.01", "participant participant", ""},
	{"Contact", "discuss.01", "participant - participant", "participant"},
	{"Contact", "call.02", "participant participant", "addressee"},
	{"Contact", "tell.01 talk.01 speak.01 email.01 warn.01 ask.01 ask.02 write.01 chat.01", "participant - participant", "addressee"},
	{"Demonstrate", "protest.01 riot.01 picket.01", "participant", ""},
	{"Agreement", "sign.02", "participant - participant", ""},
	{"Arrest", "arrest.01 detain.01", "agent person", ""},
	{"Arrest", "capture.01", "agent person", "person"},
	{"Investigate", "investigate.01", "agent", ""},
	{"Charge", "charge.05 indict.01 prosecute.01", "agent person", ""},
	{"Trial", "try.02 hearing.02", "agent person", ""},
	{"Convict", "convict.01", "agent person", ""},
	{"Sentence", "sentence.01", "agent person", ""},
	{"Release", "release.01 free.01", "agent person", "person"},
	{"Transaction", "buy.01 purchase.01 acquire.01", "recipient artifact giver money", ""},
	{"Transaction", "sell.01 donate.01 loan.01 lend.01", "giver artifact recipient money", ""},
	{"Transaction", "pay.01", "giver money recipient", "giver recipient"},
	{"Elect", "elect.01", "- person", ""},
	{"StartPosition", "hire.01 appoint.01 name.03", "organization person", ""},
	{"EndPosition", "fire.02 oust.01", "- person", ""},
	{"EndPosition", "resign.01 retire.01", "person", ""},
	{"Disaster", "earthquake.01 tsunami.01", "", ""},
	{"Outbreak", "outbreak.01", "", ""},
}

// doubtfulSenses are ours in some uses only, or hold uses that PropBank does not tell apart.
var doubtfulSenses = map[string]string{
	"Attack": `fight.01 fight_off.02 hit.01 beat.01 blast.05 blow_up.06 explode.01 conflict.01 target.01 torture.01 kidnap.01 rape.01
		strike_down.08 go_off.16 shoot.01 offend.01`,
	"Die":         "kill_off.02 hanging.07 succumb.01",
	"Injure":      "hurt.01 harm.01 burn.01",
	"Destroy":     "ruin.01 burn.01 tear_down.05 blow_up.06 devastate.01",
	"Manufacture": "make.01 produce.01 assemble.01 assemble.02 fabricate.01",
	"Transport": `drive.01 walk.01 ride.01 head.02 land.01 depart.01 escape.01 withdraw.01 enter.01 cross.02 reach.01 bring.01 carry.01
		send.01 send.03 dispatch.01 deliver.01 transfer.01 tour.01 expel.01 relocate.01 get.05 go_out.17 take_off.07 drop_off.03
		stop_by.02 take.01 import.01 rush.01`,
	"Contact": `call.03 call_up.08 call_in.04 urge.01 threaten.01 inform.01 notify.01 brief.01 consult.01 converse.01 confer.01 text.01
		reply.01 request.01 demand.01 order.01 message.01 communicate.01 correspond.02 fax.01 mail.01 meet_up.04`,
	"Demonstrate":   "demonstrate.01 march.01 rally.01 strike.02 boycott.01",
	"Agreement":     "agree.01 deal.01 sign.01 contract.02 settle.02 ratify.01",
	"Arrest":        "catch.01 seize.01 imprison.01 jail.01",
	"Investigate":   "inquire.01 probe.01 interrogate.01 search.01",
	"Charge":        "accuse.01",
	"Trial":         "testify.01",
	"Convict":       "conviction.02",
	"Sentence":      "imprison.01 jail.01",
	"Ruling":        "rule.01 rule.02 overturn.01 strike_down.08 dismiss.01",
	"Transaction":   "spend.01 rent.01 order.02 fund.01 finance.01 invest.01 refund.01 trade.01 auction.02 transact.01 give.01 sale.05 take_over.12",
	"Elect":         "vote.01",
	"StartPosition": "join.04 promote.01 recruit.01 nominate.01",
	"EndPosition":   "quit.01 dismiss.01 dismiss.02 step_down.04 lay_off.02 topple.01 discharge.101 replace.01",
	"Disaster":      "fire.05 sink.01 collapse.01 explode.01 crash.01 flood.01",
	"Outbreak":      "infect.01",
}

var rolesets = func() map[string]roleset {
	table := map[string]roleset{}
	for _, event := range labels.Schema.Events {
		for sense := range strings.FieldsSeq(doubtfulSenses[event.Name]) {
			table[sense] = roleset{eventRule: eventRule{types: table[sense].types + " " + event.Name, needs: never}}
		}
	}
	for _, row := range rolesetRows {
		roles := roleTable{"ARGM-LOC": "place", "ARGM-GOL": "destination"}
		for i, role := range strings.Fields(row.roles) {
			roles["ARG"+string(rune('0'+i))] = role
		}
		for sense := range strings.FieldsSeq(row.senses) {
			table[sense] = roleset{eventRule{row.eventType, anyWord, roles}, strings.Fields(row.proof)}
		}
	}
	return table
}()
