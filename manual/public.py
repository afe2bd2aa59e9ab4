"""The members that are public, beside the names that normas exports."""

import normas
from normas.benchmarks.report import Benchmark
from normas.errors import Problem
from normas.experiments.optimise import Optimisation
from normas.experiments.synthesis.synthesise import Synthesis
from normas.experiments.tuning.report import Tuning
from normas.language_models.usage import Usage
from normas.logs.audit import Audit
from normas.norms.checking import ExampleResult
from normas.norms.entries import Entry
from normas.norms.judgement import Fact, Shown
from normas.norms.monitor import Duty
from normas.norms.outcome import Explanation
from normas.norms.reasons import Reason
from normas.norms.revision import Change
from normas.perception.guard import Ruling
from normas.perception.perceiver import Preview
from normas.society.assembly import Motion
from normas.society.deciding.prospects import Prospect
from normas.society.incidents import Incident, Testimony
from normas.society.ledger import Ledger
from normas.verification.report import Finding, Verification

MEMBERS: dict[type, str] = {
    normas.Norms: "from_text judge monitor warnings run_examples name ids hash numbers "
    "with_numbers with_step",
    normas.Norm: "id kind content options support text agent numbers from_text with_numbers adding "
    "without option",
    normas.Assembly: "propose vote close minutes",
    normas.Judgement: "verdicts violations facts shown agents id questions failures why explain "
    "to_dict boxes too_small",
    normas.Outcome: "kind norm agent content sanctions rewards step probability unknowns sampled "
    "reasons explain to_dict turn time",
    normas.Monitor: "step read entry what_if duties query changes why add_norms snapshot "
    "restore next_step close fork",
    normas.Term: "of name args",
    normas.Perceiver: "judge judge_all preview save_table usage name follow",
    normas.Scene: "text image id agents given facts but",
    normas.Backend: "answer",
    normas.Draft: "text norms understood left_out warnings step notice usage amends explain",
    normas.Guard: "check_request check_page",
    normas.Institution: "act start stop what_if expected_sanction enforcement step monitor "
    "outcomes reporters settle settle_now monitor_of replace name_of failure_notice "
    "bind weigh weigh_all plan enact amend repeal in_force history rule_file save_norms",
    normas.Mind: "choose choose_all decide learn failure_notice",
    normas.ChatMind: "prompt ask usage",
    normas.ExpectationMind: "holds",
    normas.Readings: "read preview",
    normas.Simulation: "run series summary tables sources files conclusion",
    normas.Reputation: "of",
    normas.Learner: "observe read_log rule_file norms",
    normas.Policy: "tabulate save load chance individual_bias order_bias on_topic words memory "
    "wording",
    normas.Results: "series measures summary time_to_convergence survival critical_mass plot "
    "to_csv agents tables has_fixed_horizon report",
    normas.Town: "step run summary series tables",
    # What those return. These are not exported, since nobody needs to make one.
    Fact: "term holds probability sentence stated quote",
    Shown: "goal holds step probability",
    Reason: "kind sentence term norm file line quote",
    Explanation: "norm agent outcomes reasons explain to_dict",
    Duty: "norm agent content opened deadline probability sanctions rewards",
    Problem: "file line message",
    ExampleResult: "name file line faults passed",
    Usage: "questions cached calls tokens failures failed models",
    Preview: "cached new_if_all_no new_if_all_unsure",
    Ruling: "allowed violations judgements briefing",
    Benchmark: "results notes report table notice",
    Incident: "step actor about violations testimonies sanctioned sanctioners penalty penalties "
    "result rewarded reward rebukes wrong_norm scene is_undetermined explain",
    Prospect: "option violations fulfilled sanction reward expected_sanction",
    Testimony: "witness believed accused rebuked_by events scene error",
    Audit: "outcomes summary notes unit save",
    Change: "step kind norm by before after",
    Motion: "number step by change norm proposal text result reason ayes noes",
    Verification: "findings faults bounds not_searched is_complete summary",
    Finding: "kind norms message example examples is_warning to_dict",
    Synthesis: "text norms added conflicts kept measure fresh_runs trials verification",
    Optimisation: "numbers norms measure searched confirmed change trials folder failure_notice",
    Ledger: "events witnesses totals rates compliance trace words",
    Tuning: "model trained_on held_out mended spoilt notice is_worse",
    Entry: "step agents events doubts facts questions failures pronouns",
}
# Users get these from other functions, so their own arguments are private.
NEVER_CALLED = [
    "Norms",
    "Judgement",
    "Outcome",
    "Monitor",
    "Perceiver",
    "Term",
    "Policy",
    "Backend",
    "Parameters",
]
