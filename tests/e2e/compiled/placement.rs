//! Runs a write in every kind of statement, before and after its fix, and compares what happens.

use std::process::Command;

use super::{compile, fix};
use crate::harness::{Run, Sandbox};

/// `WRITE` stands for the statement, and `Step` leaves a trace. The flag says if a guard is offered.
const PLACES: [(&str, bool); 26] = [
    ("WRITE", true),
    ("WRITE // why\nStep(1);", true),
    ("WRITE /* why,\nand how */ Step(1);", false),
    ("if (bA) WRITE else Step(1);", false),
    ("if (bA)\nStep(1);\nelse\nWRITE", false),
    ("if (bA)\n{\nWRITE\nif (bB) return;\nStep(1);\n}", true),
    ("if (bA) [[unlikely]]\nWRITE\nelse\nStep(1);", false),
    ("if (bA) [[likely]]\n{\nWRITE\n}\nelse\n{\nStep(1);\n}", true),
    ("if (bA) { TWICE(At) WRITE }", false),
    ("if (bA)\n\tTWICE(At)\n\t\tWRITE\nelse\n\tStep(1);", false),
    ("if (bA) TWICE(At)\n{\nWRITE\n}\nelse Step(1);", true),
    ("int32 At = 0;\nUNTIL_TWO(At)\nWRITE\nStep(1);", false),
    ("int32 Seen = 0;\nwhile (Seen < 2)\n{\nWRITE\nSeen = Total();\n}", false),
    ("IF_SET(bA)\nWRITE\nStep(1);", false),
    ("UE_LOG(LogMine, Log, \"\")\nWRITE\nStep(1);", true),
    ("switch (int32(bA))\n{\ncase 0:\nWRITE\n[[fallthrough]];\ndefault:\nStep(1);\n}", false),
    ("do WRITE while (false);", false),
    ("do\n{\nif (bA) break;\nWRITE\n} while (false);", true),
    ("for (int32 At = 0; At < 2; ++At)\n{\nif (bA) continue;\nWRITE\n}", true),
    ("int32 At = 0;\nwhile (At < 2)\n{\nWRITE\n++At;\n}", true),
    ("while (Total() < 2)\n{\nWRITE\n}", false),
    ("while (true)\n{\nif (Total() > 1) break;\nWRITE\n}", false),
    ("for (int32 At = 0; At < 2; ++At)\n{\nif (Total() < 1)\n{\nWRITE\n--At;\n}\n}", false),
    ("for (int32 At = 0; At < 2;)\n{\nif (Total() < 1)\n{\nWRITE\n}\nelse\n{\n++At;\n}\n}", false),
    ("if (bA) goto Done;\nWRITE\nDone:\nStep(1);", true),
    ("#if WITH_EDITOR\nStep(1);\n#else\nWRITE\n#endif", true),
];

const HEADER: &str = r#"#include "GameFramework/Actor.h"
#include "Net/Serialization/FastArraySerializer.h"
#define TWICE(Name) for (int32 Name = 0; Name < 2; ++Name)
#define UNTIL_TWO(Name) while (Name++ < 2)
#define IF_SET(Flag) if (Flag)
USTRUCT() struct FLoad : public FFastArraySerializerItem {};
USTRUCT() struct FLoads : public FFastArraySerializer { UPROPERTY() TArray<FLoad> Items; };
UCLASS()
class ACart : public AActor
{
	GENERATED_BODY()
public:
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
	int32 Total() const { return Ore + Loads.Items.Num(); }
	void Step(int32 Number) const { std::printf(" %d", Number); }
	UPROPERTY(Replicated) int32 Ore = 0;
	UPROPERTY(Replicated) FLoads Loads;
MEMBERS};
"#;

const SOURCE: &str = r#"#include "Cart.h"
#include "Net/UnrealNetwork.h"
void ACart::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	FDoRepLifetimeParams Params;
	Params.bIsPushBased = true;
	DOREPLIFETIME_WITH_PARAMS_FAST(ACart, Ore, Params);
	DOREPLIFETIME(ACart, Loads);
}
"#;

/// Prints a line for each place and pair of flags: the steps, whether it wrote, whether it marked.
const MAIN: &str = r#"#include <unistd.h>
#include "Cart.h"
int main(int Count, char**)
{
	alarm(60);
	GIsOnServer = Count == 1;
	for (auto Place : {PLACES})
		for (int32 Flags = 0; Flags < 4; ++Flags)
		{
			ACart Cart;
			GIsMarked = false;
			(Cart.*Place)(Flags & 1, Flags & 2);
			std::printf("|%d|%d\n", Cart.Total(), GIsMarked);
		}
}
"#;

#[derive(Debug, PartialEq)]
struct Outcome {
    place: &'static str,
    steps: String,
    writes: u32,
    is_marked: bool,
}

fn game(write: &str) -> Sandbox {
    let (mut members, mut source, mut list) = (String::new(), SOURCE.to_owned(), String::new());
    for (at, (place, _)) in PLACES.iter().enumerate() {
        let signature = format!("Place{at}(bool bA, bool bB)");
        members += &format!("\tvoid {signature};\n");
        // The effect is for clients too, so the guard goes around the write and not at the top.
        let body = format!("PlaySound();\n{}", place.replace("WRITE", write));
        source += &format!("void ACart::{signature}\n{{\n{body}\n}}\n");
        list += &format!("&ACart::Place{at}, ");
    }
    let header = HEADER.replace("MEMBERS", &(members + "\tvoid PlaySound() const { Step(0); }\n"));
    let main = MAIN.replace("PLACES", &list);
    Sandbox::project(&[("Cart.h", &header), ("Cart.cpp", &source), ("Main.cpp", &main)])
}

/// What happens on the server, and on a client.
fn play(game: &Sandbox) -> [Vec<Outcome>; 2] {
    // The places have no indentation to mislead.
    let program = compile(game, &["-Wno-misleading-indentation", "-o", "game"]).join("game");
    [None, Some("client")].map(|machine| {
        let run = Run::from(Command::new(&program).args(machine).output().unwrap()).exits(0);
        let outcome = |(at, line): (usize, &str)| {
            let [steps, writes, marked] = line.split('|').collect::<Vec<_>>()[..] else { panic!() };
            let (place, writes) = (PLACES[at / 4].0, writes.parse().unwrap());
            Outcome { place, steps: steps.into(), writes, is_marked: marked == "1" }
        };
        run.stdout.lines().enumerate().map(outcome).collect()
    })
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_mark_runs_just_when_its_write_does() {
    for (rule, write) in [("RP-08", "Ore += 1;"), ("RP-07", "Loads.Items.Add({});")] {
        let game = game(write);
        let [before, _] = play(&game);
        fix(&game, rule);
        let [after, _] = play(&game);
        assert_eq!(after.len(), PLACES.len() * 4);
        for (before, after) in before.into_iter().zip(after) {
            assert_eq!(after, Outcome { is_marked: before.writes > 0, ..before }, "{rule}");
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_guard_takes_the_write_from_clients_and_changes_nothing_else() {
    let game = game("Ore += 1;");
    let [server, client] = play(&game);
    fix(&game, "NA-04");
    let [guarded_server, guarded_client] = play(&game);
    assert_eq!(guarded_server, server);
    for (before, after) in client.into_iter().zip(guarded_client) {
        let writes = if PLACES.contains(&(before.place, true)) { 0 } else { before.writes };
        assert_eq!(after, Outcome { writes, ..before });
    }
}
