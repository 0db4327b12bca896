//! Designs that show in how types and files work together.

use std::collections::{BTreeSet, HashMap};

use super::Site;
use super::project::{Field, Project, Type};
use crate::modules::folder_of;
use crate::outline::{Call, Construct, Function, Outline, Value, first_name, last_name, own_field};

/// The template calls of the common web frameworks.
const RENDERERS: [&str; 6] = [
    "render",
    "render_template",
    "render_to_string",
    "TemplateResponse",
    "ExecuteTemplate",
    "HTML",
];
/// Methods of the common database libraries that a plain collection does not have.
const STORAGE_READS: [&str; 9] = [
    "findOne",
    "findMany",
    "findUnique",
    "findFirst",
    "findOneBy",
    "find_one",
    "FindOne",
    "First",
    "scalars",
];
const STORAGE_WRITES: [&str; 11] = [
    "insertOne",
    "insert_one",
    "InsertOne",
    "updateOne",
    "update_one",
    "deleteOne",
    "delete_one",
    "upsert",
    "create",
    "Create",
    "commit",
];
const COLLECTION_ADDS: [&str; 7] =
    ["push", "append", "add", "set", "insert", "push_back", "unshift"];

/// A function fetches data from a file that knows nothing of views, and hands it to a view.
pub fn mvc<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let renders = |call: &Call| {
        let names_template = |value: &Value| matches!(value, Value::Text(_));
        RENDERERS.contains(&call.method()) && call.arguments.iter().any(names_template)
    };
    let shows =
        |it: &Function| it.line_of(Construct::Markup).is_some() || it.calls.iter().any(renders);
    let mut roles: HashMap<&str, (bool, bool)> = HashMap::new();
    for file in &project.files {
        for target in [&file.path, folder_of(&file.path)] {
            let (has_types, has_views) = roles.entry(target).or_default();
            *has_types |= file.types.iter().any(|part| part.is_declaration && !part.is_interface);
            *has_views |= file.functions.iter().any(shows);
        }
    }
    let controller = |(file, function): (&'a Outline, &'a Function)| {
        let imported = |call: &Call, role: fn((bool, bool)) -> bool| {
            let name = first_name(&call.path);
            let import =
                file.imports.iter().find(|it| it.names.iter().any(|bound| bound == name))?;
            import.target.as_deref().filter(|target| roles.get(target).copied().is_some_and(role))
        };
        let is_view = |call: &Call| renders(call) || imported(call, |(_, views)| views).is_some();
        function.calls.iter().find(|call| is_view(call))?;
        let model =
            function.calls.iter().find_map(|call| imported(call, |it| it == (true, false)))?;
        let what = format!("takes data from {model} and hands it to a view");
        function.line_of(Construct::Markup).is_none().then(|| function.site(file, &what))
    };
    project.functions().filter_map(controller).collect()
}

/// A type whose methods, for the most part, read and write a database.
pub fn repository<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let accesses = |method: &Function, library: &[&str], statements: &[&str]| {
        let is_statement = |value: &Value| {
            let Value::Text(text) = method.origin_of(value) else { return false };
            let text = text.to_ascii_uppercase();
            let has = |(verb, word): (&str, &str)| text.starts_with(verb) && text.contains(word);
            statements.iter().filter_map(|shape| shape.split_once(' ')).any(has)
        };
        method.calls.iter().any(|call| {
            call.field().is_some() && library.contains(&call.method())
                || call.arguments.iter().any(is_statement)
        })
    };
    let reads = |it: &Function| accesses(it, &STORAGE_READS, &["SELECT FROM"]);
    let writes = |it: &Function| {
        accesses(it, &STORAGE_WRITES, &["INSERT INTO", "UPDATE SET", "DELETE FROM"])
    };
    let judge = |it: &Type<'a>| {
        let storing = it.methods.iter().filter(|method| reads(method) || writes(method)).count();
        let reader = it.methods.iter().find(|method| reads(method))?;
        let writer =
            it.methods.iter().find(|method| writes(method) && method.name != reader.name)?;
        let (name, reader, writer) = (it.name, &reader.name, &writer.name);
        let what = format!("`{name}` keeps database access behind `{reader}` and `{writer}`");
        (storing * 3 >= it.methods.len()).then(|| it.site(what))
    };
    project.types.iter().filter_map(judge).collect()
}

/// A function that chooses which of several related types to make.
pub fn factory<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let judge = |(file, function): (&'a Outline, &'a Function)| {
        let mut made =
            function.returns.iter().filter_map(|it| project.constructed(it, function, file));
        let first = made.next()?;
        let shares_a_method = |other: &Type| {
            first.methods.iter().any(|it| !is_special(it) && other.method(&it.name).is_some())
        };
        let related =
            |other: &&Type| !first.bases.is_disjoint(&other.bases) || shares_a_method(other);
        let second = made.filter(|other| other.name != first.name).find(related)?;
        Some(function.site(file, &format!("makes a `{}` or a `{}`", first.name, second.name)))
    };
    project.functions().filter_map(judge).collect()
}

/// A function that makes one shared instance on first use, and returns it ever after.
pub fn singleton<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let judge = |(file, function): (&'a Outline, &'a Function)| {
        let calls = |method: &str| function.calls.iter().any(|call| call.method() == method);
        let is_shared = |path: &str| match path.split_once('.') {
            None => file.symbols.iter().any(|symbol| symbol.name == path),
            Some(("self", _)) => file
                .symbols
                .iter()
                .any(|symbol| symbol.name == function.name && symbol.signature.contains("static ")),
            Some((holder, _)) => holder == "cls" || function.owner.as_deref() == Some(holder),
        };
        let kept = function.returns.iter().find_map(|value| match value {
            Value::Path(path) if function.tested.contains(path) || calls("Do") => {
                project.constructed(value, function, file).filter(|_| is_shared(path))
            }
            Value::Call(path) if last_name(path) == "get_or_init" && own_field(path).is_none() => {
                let own = |name: &'a String| {
                    function.owner.as_ref().filter(|_| name == "Self").unwrap_or(name)
                };
                function.return_types.iter().find_map(|name| project.named(own(name), file))
            }
            _ => None,
        })?;
        Some(function.site(file, &format!("makes one shared `{}` on first use", kept.name)))
    };
    project.functions().filter_map(judge).collect()
}

/// A type leaves part of its work to a field that one of several implementations fills.
pub fn strategy<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let judge = |it: &Type<'a>| {
        it.fields.iter().find_map(|(name, field)| {
            let role = types_of(project, it, field).find(|role| !it.bases.contains(role.name))?;
            let options = project.implementers(role);
            it.calls_through(name).find_map(|(_, call)| {
                let mut options = options.iter().filter(|it| it.method(call.method()).is_some());
                let (first, second) = (options.next()?.name, options.next()?.name);
                let (user, method) = (it.name, call.method());
                Some(it.site(format!("`{user}` leaves `{method}` to a `{first}` or a `{second}`")))
            })
        })
    };
    project.types.iter().filter_map(judge).collect()
}

/// One method adds its argument to a collection, and another calls everything in it.
pub fn observer<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let adds_to = |method: &Function, field: &str| {
        let is_given =
            |value: &Value| matches!(value, Value::Path(it) if method.parameter(it).is_some());
        let is_field =
            |value: &Value| matches!(value, Value::Path(it) if own_field(it) == Some(field));
        method.calls.iter().any(|call| {
            COLLECTION_ADDS.contains(&call.method())
                && call.arguments.iter().any(is_given)
                && (call.field() == Some(field) || call.arguments.first().is_some_and(is_field))
        })
    };
    let judge = |it: &Type<'a>| {
        it.methods.iter().find_map(|notifier| {
            notifier.calls.iter().find_map(|call| {
                let field = own_field(call.on_each_of.as_ref()?)?;
                // A container that gathers results, or passes its own operation down, notifies nobody.
                let notifies = !call.path.contains('.')
                    || notifier.returns.is_empty()
                        && call.method() != notifier.name
                        && !call.arguments.is_empty();
                let adder = it.methods.iter().find(|method| notifies && adds_to(method, field))?;
                let what =
                    format!("{} calls all that `{}` registered", notifier.title(), adder.name);
                Some(it.site(what))
            })
        })
    };
    project.types.iter().filter_map(judge).collect()
}

/// A type implements an interface by forwarding it to a field with other method names.
pub fn adapter<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let judge = |it: &Type<'a>| {
        let mut interfaces = it.bases.iter().filter_map(|base| project.named(base, it.file));
        interfaces.find_map(|interface| {
            let offers = |name: &str| interface.method(name).is_some_and(|it| !is_special(it));
            let offered = it.methods.iter().filter(|method| offers(&method.name)).count();
            let (name, _) = it.fields.iter().find(|(name, field)| {
                let translations = it.calls_through(name).filter(|(method, call)| {
                    offers(&method.name) && !offers(call.method()) && method.calls.len() <= 3
                });
                let translated: BTreeSet<_> =
                    translations.map(|(method, _)| &method.name).collect();
                field.injected && !is_plain_data(field) && translated.len() * 2 > offered
            })?;
            let what =
                format!("`{}` offers `{}` by translating to its `{name}`", it.name, interface.name);
            Some(it.site(what))
        })
    };
    project.types.iter().filter_map(judge).collect()
}

/// A constructor receives the collaborators that the type calls: one interface, or two of any kind.
pub fn dependency_injection<'a>(project: &Project<'a>) -> Vec<Site<'a>> {
    let methods = project.types.iter().flat_map(|it| &it.methods);
    let known_methods: BTreeSet<&str> = methods.map(|method| method.name.as_str()).collect();
    let judge = |it: &Type<'a>| {
        let is_collaborator = |(name, field): &(&&str, &Field<'a>)| {
            field.injected
                && it.calls_through(name).any(|(_, call)| match field.types {
                    [] => known_methods.contains(call.method()),
                    _ => types_of(project, it, field).any(|it| it.method(call.method()).is_some()),
                })
        };
        let given: Vec<_> = it.fields.iter().filter(is_collaborator).collect();
        let is_abstract = |field| types_of(project, it, field).any(|role| role.is_interface);
        let names: Vec<_> = given.iter().take(4).map(|(name, _)| format!("`{name}`")).collect();
        (given.len() > 1 || given.iter().any(|(_, field)| is_abstract(field)))
            .then(|| it.site(format!("`{}` is handed its {}", it.name, names.join(", "))))
    };
    project.types.iter().filter_map(judge).collect()
}

fn types_of<'p, 'a>(
    project: &'p Project<'a>,
    holder: &'p Type<'a>,
    field: &'p Field<'a>,
) -> impl Iterator<Item = &'p Type<'a>> {
    field.types.iter().filter_map(|name| project.named(name, holder.file))
}

fn is_plain_data(field: &Field) -> bool {
    let plain =
        ["str", "string", "vec", "list", "dict", "map", "hashmap", "set", "option", "array"];
    field.types.first().is_some_and(|name| plain.contains(&name.to_lowercase().as_str()))
}

/// A method that the language asks for, and that so says nothing about a type's purpose.
fn is_special(method: &Function) -> bool {
    method.name.starts_with("__") || matches!(method.name.as_str(), "constructor" | "new")
}
