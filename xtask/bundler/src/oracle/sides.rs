//! A value for each of the two programs that are being compared.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sides<T> {
    pub original: T,
    pub bundle: T,
}

impl<T> Sides<T> {
    pub fn new(original: T, bundle: T) -> Self {
        Self { original, bundle }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { original: convert(self.original), bundle: convert(self.bundle) }
    }

    /// Whether `test` holds on both sides.
    pub fn both(self, test: impl Fn(T) -> bool) -> bool {
        test(self.original) && test(self.bundle)
    }
}
