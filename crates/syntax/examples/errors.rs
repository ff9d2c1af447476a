//! Prints the first syntax error left in each file named on standard input, and the time spent parsing.

use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut files, mut failed, mut parsing) = (0, 0, Duration::ZERO);
    for path in std::io::stdin().lines() {
        let path = path?;
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let start = Instant::now();
        let parsed = uelint_syntax::parse(&text, None)?;
        parsing += start.elapsed();
        files += 1;
        let mut node = parsed.tree().root_node();
        let offset = if node.has_error() {
            while let Some(child) =
                node.children(&mut node.walk()).find(tree_sitter::Node::has_error)
            {
                node = child;
            }
            node.start_byte()
        } else if let Some(part) = parsed.mask().broken.first().or(parsed.mask().unfinished.first())
        {
            part.start as usize
        } else {
            continue;
        };
        failed += 1;
        let line = text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
        println!("{path}:{}: {:.150}", line + 1, text.lines().nth(line).unwrap_or_default().trim());
    }
    println!("{failed} of {files} files have errors; parsing took {parsing:.2?}");
    Ok(())
}
