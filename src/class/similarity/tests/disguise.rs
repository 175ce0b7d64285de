//! Disguises a C++ program as a student might. It works on a real parse, and so shares no blind
//! spot with the lexer under test.

use tree_sitter::{Node, Parser};

/// The program renamed, laid out anew, with other comments and strings, its functions reversed
/// behind prototypes, `std::` spelt out, its braces toggled and `++i` for `i++`.
pub fn disguise(source: &str) -> String {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).unwrap();
    let tree = parser.parse(source, None).unwrap();
    let mut copier = Copier { source, names: Vec::new() };
    copier.learn(tree.root_node());
    let (mut top, mut functions) = (String::from("// All my own work.\n"), String::new());
    for node in children(tree.root_node()) {
        if node.kind() == "function_definition" {
            let head: String = children(node).split_last().unwrap().1.iter().map(|part| copier.copy(*part)).collect();
            top += &format!("{head};\n");
            functions.insert_str(0, &format!("\n/* A step of the game. */\n{}", copier.copy(node)));
        } else {
            top += &copier.copy(node);
        }
    }
    top + &functions
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

struct Copier<'a> {
    source: &'a str,
    /// What the program declares, each as its kind of node and its text.
    names: Vec<(String, &'a str)>,
}

impl<'a> Copier<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn learn(&mut self, node: Node<'_>) {
        let declared = node.children_by_field_name("declarator", &mut node.walk()).collect::<Vec<_>>();
        let referred = node.named_child(0).filter(|_| node.kind() == "reference_declarator");
        for name in declared.into_iter().chain(referred) {
            if name.kind().ends_with("identifier") && self.text(name) != "main" {
                self.names.push((name.kind().to_owned(), self.text(name)));
            }
        }
        children(node).into_iter().for_each(|child| self.learn(child));
    }

    fn copy(&self, node: Node<'_>) -> String {
        let (text, parts) = (self.text(node), children(node));
        // A variable called `size` does not rename `text.size()`.
        let names_it =
            |(kind, name): &(String, &str)| *name == text && (node.kind() != "field_identifier" || kind == node.kind());
        if self.names.iter().any(names_it) {
            return format!("thing{} ", self.names.iter().take_while(|(_, name)| *name != text).count());
        }
        let parent = node.parent().map_or(String::new(), |parent| parent.kind().to_owned());
        let is_body = ["if_statement", "else_clause", "for_statement", "while_statement"].contains(&&*parent);
        let stands_alone = ["for_statement", "expression_statement"].contains(&&*parent);
        let whole = || parts.iter().map(|part| self.copy(*part)).collect::<String>();
        match (node.kind(), &parts[..]) {
            (kind, _) if kind.starts_with("preproc") => format!("{text}\n"),
            ("string_literal", _) => format!("\"Reworded {}\" ", node.start_byte()),
            ("char_literal" | "qualified_identifier", _) if parts.len() < 3 || !text.contains('<') => {
                format!("{text} ")
            }
            ("update_expression", [first, second]) if stands_alone => self.copy(*second) + &self.copy(*first),
            ("compound_statement", [_, only, _]) if is_body && only.kind() == "expression_statement" => {
                self.copy(*only)
            }
            ("expression_statement" | "return_statement" | "break_statement", _) if is_body => {
                format!("{{\n{}}}\n", whole())
            }
            (";", _) if parent == "for_statement" => "; ".to_owned(),
            (";" | "{" | "}", _) => format!("{text}\n"),
            _ if ["cout", "cin", "endl", "string", "getline", "rand", "setw"].contains(&text) => {
                format!("std::{text} ")
            }
            (_, []) => format!("{text} "),
            _ => whole(),
        }
    }
}
