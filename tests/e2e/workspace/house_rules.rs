use super::*;
use crate::harness::repository;

const DOOR: &str = "\
UCLASS() class ADoor : public AActor {
    UFUNCTION(Server, Reliable) void ServerOpen();
    UFUNCTION(Client, Reliable) void ClientOpened();
    UFUNCTION() void OnRep_Open();
    UPROPERTY(ReplicatedUsing = OnRep_Open) bool bOpen;
};
class FHinge { void Turn(); };
";

const CALLS: &str = "\
void ADoor::ServerOpen_Implementation() { UGameplayStatics::PlaySound2D(this, Creak); Banned(); }
void ADoor::OnRep_Open() { UGameplayStatics::PlaySound2D(this, Creak); Banned(); }
void ADoor::Tick(float Delta) { if (HasAuthority()) { Banned(); }
    Banned(); }
void FHinge::Turn() { Banned(); }
void Loose() { Banned(); }
";

fn door() -> Sandbox {
    with_ban("select = ['GAME']", &[("Door.h", DOOR), ("Door.cpp", CALLS)])
}

fn lines(sandbox: &Sandbox) -> Vec<u32> {
    let line = |finding: String| finding.rsplit(':').next().unwrap().parse().unwrap();
    sandbox.findings(&[]).into_iter().map(line).collect()
}

#[test]
fn the_rule_in_the_manual_works_as_described() {
    let page = std::fs::read_to_string(repository().join("docs/house-rules.md")).unwrap();
    let sandbox = door();
    std::fs::remove_file(sandbox.path("Lint/banned.scm")).unwrap();
    sandbox.write("Lint/sound-on-server.scm", examples(&page, "scheme")[0]);
    assert_eq!(lines(&sandbox), [1]);
    let finding = &sandbox.check_json(&[])["findings"][0];
    assert_eq!(finding["name"], "sound-on-server");
    assert_eq!(
        finding["message"],
        "`PlaySound2D` runs only on the server, so no remote player hears it. \
         Play it from a gameplay cue or an OnRep."
    );
    sandbox.run(&["explain", "game-01"]).exits(0).prints("host alone");
    sandbox.run(&["rules"]).exits(0).prints("sound-on-server");
}

#[test]
fn predicates_ask_the_model() {
    let sandbox = door();
    let cases: [(&str, &[u32]); 10] = [
        ("#runs-on? @finding server-only", &[1, 3]),
        ("#runs-on? @finding client", &[2, 4]),
        ("#runs-on? @finding unknown", &[5, 6]),
        ("#in-class? @finding AActor", &[1, 2, 3, 4]),
        ("#in-class? @finding APawn \"FHinge\"", &[5]),
        ("#not-in-class? @finding AActor", &[5]),
        ("#in-function? @finding Tick \"FHinge::Turn\"", &[3, 4, 5]),
        ("#in-function? @finding ServerOpen_Implementation", &[1]),
        ("#in-function? @finding Loose_Implementation", &[]),
        ("#not-in-function? @finding Tick ServerOpen OnRep_Open", &[5, 6]),
    ];
    for (predicate, expected) in cases {
        sandbox.write("Lint/banned.scm", BANNED.replace("(#eq?", &format!("({predicate}) (#eq?")));
        assert_eq!(lines(&sandbox), expected, "{predicate}");
    }
}

#[test]
fn a_branch_for_clients_is_theirs_with_no_known_caller() {
    let sandbox = door();
    sandbox.write(
        "Door.cpp",
        "void ADoor::Knock() { if (!HasAuthority()) Banned();
            Banned(); }
        void ADoor::ServerOpen_Implementation() { if (!HasAuthority()) Banned(); }",
    );
    for (context, expected) in [("client", &[1][..]), ("client-only", &[1]), ("unknown", &[2, 3])] {
        let predicate = format!("(#runs-on? @finding {context}) (#eq?");
        sandbox.write("Lint/banned.scm", BANNED.replace("(#eq?", &predicate));
        assert_eq!(lines(&sandbox), expected, "{context}");
    }
}

#[test]
fn a_captured_name_can_be_tested_for_its_ancestry() {
    let sandbox = door();
    sandbox.write(
        "Door.cpp",
        "void A() { new ADoor; }\nvoid B() { new FHinge; }\nvoid C() { new XOdd; }\nvoid D() { new UOdd; }\nvoid E() { new UINT; }\nclass UDPLink : FUnseen {}; void F() { new UDPLink; }",
    );
    let header = BANNED.split("((").next().unwrap();
    for (operator, expected) in [("is-a", &[1, 4][..]), ("not-is-a", &[2])] {
        let pattern =
            format!("(new_expression type: (_) @finding (#{operator}? @finding UObject))");
        sandbox.write("Lint/banned.scm", format!("{header}{pattern}"));
        assert_eq!(lines(&sandbox), expected);
    }
}

#[test]
fn a_place_is_reported_once_for_each_rule() {
    let sandbox = with_ban("", &[("A.cpp", CALL)]);
    sandbox.write("Lint/banned.scm", format!("{BANNED}(call_expression function: (_) @finding)"));
    sandbox.write("Lint/Other Rule.SCM", BANNED.replace("GAME-01", "GAME-02"));
    assert_eq!(sandbox.findings(&[]), ["GAME-01 A.cpp:1", "GAME-02 A.cpp:1"]);
    assert_eq!(sandbox.findings(&["--select", "other-rule"]), ["GAME-02 A.cpp:1"]);
}

#[test]
fn a_bad_rule_gets_its_file_line_and_cause() {
    let cases = [
        (
            "(identifier)",
            "(identifer)",
            "4:3: C++ has no node type `identifer`; did you mean `identifier`?",
        ),
        ("(identifier)", "(call_expression funtion: (_))", "did you mean `function`?"),
        (
            "(identifier)",
            "(identifier (identifier))",
            "4:14: C++ never has this node in this place",
        ),
        ("\"))", "\")", "4:48: a bracket is not closed"),
        ("#eq? @finding", "#eq? @other", "the pattern has no capture `@other`"),
        ("#eq?", "#run-on?", "4:25: unknown predicate `#run-on?`; did you mean `#runs-on?`?"),
        ("#eq?", "#runs-on?", "unknown net context `Banned`; expected one of `server-only`"),
        (
            "#eq? @finding \"Banned\"",
            "#in-class? @finding",
            "takes a capture, then one or more names",
        ),
        ("#eq? @finding \"Banned\"", "#match? @finding \"(\"", "4:1: Invalid regex"),
        ("@finding", "@call", "4:1: this pattern needs an `@finding` capture"),
        ("{finding}", "{call}", "the message uses `{call}`, but this pattern has no `@call`"),
        ("((identifier)", "; ((identifier)", "this house rule has no pattern"),
        (
            "; guardrail:",
            "; gaurdrail:",
            "3:1: unknown field `gaurdrail`; did you mean `guardrail`?",
        ),
        ("; id: GAME-01", "", "1:1: a house rule needs a `; id: ...` line"),
        ("GAME-01", "NA-99", "`NA` is kept for built-in rules"),
        ("GAME-01", "game-00", "`game-00` already names GAME-00"),
        ("GAME-01", "GAME-01\n; level: error", "2:1: unknown level `error`"),
        ("GAME-01", "GAME-01\n; version: 2", "version 1, not 2"),
    ];
    let sandbox = with_ban("", &[("Lint/a.scm", &BANNED.replace("GAME-01", "GAME-00"))]);
    sandbox.write("Lint/z.scm", BANNED.replace("GAME-01", "GAME-99"));
    for (good, bad, message) in cases {
        sandbox.write("Lint/banned.scm", BANNED.replace(good, bad));
        sandbox.run(&["check"]).exits(2).says("Lint/banned.scm:").says(message);
    }
}
