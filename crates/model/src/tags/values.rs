//! Follows an expression back to the tags, or other names, that it can hold.

use rustc_hash::FxHashSet;

use super::TagTable;
use super::declarations::is_to_helper;
use crate::{Kind, Macro, Node, Property, Role, Span, Write};

/// How many expressions are followed for one answer.
const MOST_STEPS: usize = 200;

/// Calls that give their first argument back as another type.
const CONVERSIONS: &[&str] = &[
    "RequestGameplayTag",
    "AddNativeGameplayTag",
    "FGameplayTag",
    "FGameplayTagContainer",
    "FName",
    "FString",
    "TEXT",
];

/// Methods that give their object back as another type.
const ACCESSORS: &[&str] = &["GetTag", "GetTagName", "GetSingleTagContainer", "ToString"];

/// The values that an expression can have.
#[derive(Clone, Debug, Default)]
pub struct Tags<'a> {
    pub known: Vec<&'a str>,
    /// The declarations of the members and globals that the value passes through.
    pub holders: Vec<Node<'a>>,
    /// An asset or a config file may set another.
    pub is_editable: bool,
    /// Code that could not be followed may give another.
    pub is_computed: bool,
}

impl Tags<'_> {
    /// Whether [`Tags::known`] is all that the expression can be.
    pub fn is_exact(&self) -> bool {
        !self.is_editable && !self.is_computed
    }

    pub fn contains(&self, tag: &str) -> bool {
        self.known.iter().any(|known| known.eq_ignore_ascii_case(tag))
    }
}

impl<'a> TagTable<'a> {
    /// Looks through conversions, locals, members, getters and native tag variables to the literals.
    pub fn values(&self, expression: Node<'a>) -> Tags<'a> {
        let mut tags = Tags::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![expression];
        while let Some(node) = pending.pop() {
            if seen.len() > MOST_STEPS {
                tags.is_computed = true;
                break;
            }
            if !seen.insert(node) {
                continue;
            }
            let literal =
                if node.kind() == Kind::Text { Some(node.name()) } else { self.native(node) };
            match literal.map(|tag| self.current_name(tag)) {
                Some(tag) if tags.contains(tag) => {}
                Some(tag) => tags.known.push(tag),
                None => match sources(node, &mut tags) {
                    Some(sources) => pending.extend(sources.into_iter().rev()),
                    None => tags.is_computed = true,
                },
            }
        }
        tags
    }

    /// The tag of the native variable that a name refers to.
    fn native(&self, name: Node<'a>) -> Option<&'a str> {
        if name.kind() != Kind::Name || name.local().is_some() {
            return None;
        }
        let namesakes = self.natives.get(name.name())?;
        let is_member = name.property().is_some_and(|property| property.class().is_some());
        if is_member && !name.property()?.declaration().is_static() {
            return None;
        }
        if let [(_, tag)] = namesakes[..] {
            return Some(tag);
        }
        let mut written: Vec<_> = name.text().split("::").map(str::trim).collect();
        written.pop();
        written.retain(|part| !part.is_empty());
        let fits = |(call, _): &&(Macro<'a>, &str)| match written[..] {
            [] => call.file() == name.file(),
            _ => namespaces_around(*call).ends_with(&written),
        };
        let mut fitting = namesakes.iter().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none()).map(|&(_, tag)| tag)
    }
}

/// The expressions that give `node` its value, or `None` where the source does not show them.
fn sources<'a>(node: Node<'a>, tags: &mut Tags<'a>) -> Option<Vec<Node<'a>>> {
    match node.kind() {
        Kind::Ternary => Some(vec![node.child(Role::Then)?, node.child(Role::Else)?]),
        Kind::Unary | Kind::Cast => Some(vec![node.value()?]),
        // `FName{"A.B"}`
        Kind::Other => Some(vec![node.children().next().filter(|it| it.kind() == Kind::List)?]),
        Kind::List => Some(node.arguments().collect()),
        Kind::Call if CONVERSIONS.contains(&node.name()) => Some(Vec::from_iter(node.argument(0))),
        Kind::Call if ACCESSORS.contains(&node.name()) && node.callee().is_none() => {
            Some(vec![node.object()?])
        }
        Kind::Call => results(node),
        Kind::Name if node.name() == "EmptyTag" => Some(Vec::new()),
        Kind::Member if is_tag_of_cue(node) => Some(vec![node.object()?]),
        Kind::Name | Kind::Member => match node.local() {
            Some(local) => assigned_to_local(local),
            None => assigned_to_property(node.property()?, tags),
        },
        _ => None,
    }
}

/// An `FGameplayCueTag` only wraps its tag, so the two count as one.
fn is_tag_of_cue(member: Node<'_>) -> bool {
    member.name() == "GameplayCueTag"
        && member.object().is_some_and(|it| it.is_a("FGameplayCueTag"))
}

/// The write that gives the variable at `mention` a value.
fn write_to(mention: Node<'_>) -> Option<Write<'_>> {
    let place = mention.parent().filter(|&it| is_tag_of_cue(it)).unwrap_or(mention);
    place.as_write().or_else(|| place.parent()?.as_write()).filter(|write| write.place == place)
}

fn results(call: Node<'_>) -> Option<Vec<Node<'_>>> {
    let callee = call.callee().filter(|callee| callee.is_sound() && !callee.is_virtual())?;
    let results: Vec<_> = callee.returns().filter_map(Node::value).collect();
    // `Tag("A.B")`, where the helper only requests what it is given.
    if let [result] = results[..]
        && let Some(request) = result.calls().find(|call| call.name() == "RequestGameplayTag")
        && let Some(given) = converted_local(request)
        && callee.parameters().next() == Some(given)
    {
        return Some(vec![call.argument(0)?]);
    }
    Some(results)
}

pub(super) fn converted_local(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        Kind::Call if CONVERSIONS.contains(&node.name()) => converted_local(node.argument(0)?),
        Kind::Unary => converted_local(node.value()?),
        _ => node.local(),
    }
}

fn assigned_to_local(local: Node<'_>) -> Option<Vec<Node<'_>>> {
    let writes = local.uses().filter_map(|mention| write_to(mention)?.value());
    let values: Vec<_> = local.initializer().into_iter().chain(writes).collect();
    (local.kind() == Kind::Variable && !values.is_empty()).then_some(values)
}

fn assigned_to_property<'a>(property: Property<'a>, tags: &mut Tags<'a>) -> Option<Vec<Node<'a>>> {
    let (project, name) = (property.file().project(), property.name());
    tags.holders.push(property.declaration());
    let is_exposed = property.is_editable() || property.is_blueprint_writable();
    tags.is_editable |= property.is_config() || is_exposed && project.content().may_name(name);

    let mut values = Vec::from_iter(property.declaration().initializer());
    for mention in property.uses() {
        let parent = mention.parent().unwrap_or(mention);
        let is_declared_by_helper = parent.argument(0) == Some(mention) && is_to_helper(parent);
        match write_to(mention) {
            _ if is_declared_by_helper => values.extend(parent.argument(1)),
            Some(write) => values.extend(write.value()),
            None => {}
        }
    }
    (is_exposed || !values.is_empty()).then_some(values)
}

/// The namespaces that hold a macro, outermost first.
fn namespaces_around<'a>(call: Macro<'a>) -> Vec<&'a str> {
    let (text, at) = (call.file().text(), call.span().start);
    let is_still_open = |name: &&Span| {
        let mut depth = 0;
        !Span { start: name.end, end: at }.of(text).bytes().any(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b'}' && depth == 0
        })
    };
    let before = call.file().facts().namespaces.iter().filter(|name| name.end <= at);
    // Only the last name of `namespace A::B` is a fact.
    let written = |name: &Span| text[..name.end as usize].rsplit("namespace").next();
    let headers = before.filter(is_still_open).filter_map(written);
    headers.flat_map(|header| header.split("::")).map(str::trim).collect()
}
