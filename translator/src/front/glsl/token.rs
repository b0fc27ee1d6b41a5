//! The tokens that the preprocessor hands to the parser.

use crate::base::names::Name;
use crate::base::source::Span;
use crate::ir::BinaryOp;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// The text of a `Word` or a `Number`, or what stands between the quotes of a `String`.
    pub text: Name,
    pub span: Span,
}

macro_rules! token_kinds {
    ($($variant:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            /// An identifier or a keyword.
            Word,
            /// A digit, or a point and a digit, with all the letters, digits, points and exponent signs that follow.
            Number,
            String,
            /// A character that is no part of GLSL. The preprocessor reports it; it never reaches the parser.
            Stray,
            /// The last token of a shader.
            End,
            $($variant,)*
        }

        impl TokenKind {
            /// The text of a punctuator.
            pub const fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?" Hash "#" HashHash "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~" PlusPlus "++" MinusMinus "--"
    Ampersand "&" Bar "|" Caret "^" ShiftLeft "<<" ShiftRight ">>" AndAnd "&&" OrOr "||" XorXor "^^"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpersandEqual "&=" BarEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
}

impl TokenKind {
    pub fn binary_op(self) -> Option<BinaryOp> {
        Some(match self {
            Self::Plus => BinaryOp::Add,
            Self::Minus => BinaryOp::Subtract,
            Self::Star => BinaryOp::Multiply,
            Self::Slash => BinaryOp::Divide,
            Self::Percent => BinaryOp::Remainder,
            Self::Ampersand => BinaryOp::BitAnd,
            Self::Bar => BinaryOp::BitOr,
            Self::Caret => BinaryOp::BitXor,
            Self::ShiftLeft => BinaryOp::ShiftLeft,
            Self::ShiftRight => BinaryOp::ShiftRight,
            Self::Less => BinaryOp::Less,
            Self::LessEqual => BinaryOp::LessEqual,
            Self::Greater => BinaryOp::Greater,
            Self::GreaterEqual => BinaryOp::GreaterEqual,
            Self::EqualEqual => BinaryOp::Equal,
            Self::BangEqual => BinaryOp::NotEqual,
            Self::AndAnd => BinaryOp::And,
            Self::OrOr => BinaryOp::Or,
            Self::XorXor => BinaryOp::Xor,
            _ => return None,
        })
    }
}
