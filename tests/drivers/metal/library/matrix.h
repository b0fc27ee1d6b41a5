// Matrices and arrays: the two classes whose elements keep the address space of the whole.

// `threadgroup` cannot qualify a member function, so it gets the generic overload, which no other space needs.
#define INDEX_IN(Space, This, Element, elements, count)                                                               \
    Space Element& operator[](size_t index) This {                                                                    \
        return *(Space Element*)&elements[__runtime::checked_index(index, count)];                                    \
    }
// A temporary has no address space here, and fits every overload. In Metal it is `thread`.
#define PREFERRED __attribute__((enable_if(true, "")))
#define INDEX(...)                                                                                                    \
    INDEX_IN(thread, thread PREFERRED, __VA_ARGS__)                                                                   \
    INDEX_IN(const thread, const thread PREFERRED, __VA_ARGS__)                                                       \
    INDEX_IN(device, device, __VA_ARGS__)                                                                             \
    INDEX_IN(const device, const device, __VA_ARGS__)                                                                 \
    INDEX_IN(constant, constant, __VA_ARGS__)                                                                         \
    INDEX_IN(threadgroup, __generic, __VA_ARGS__)                                                                     \
    INDEX_IN(const threadgroup, const __generic, __VA_ARGS__)

#define BY_COLUMN(Result, column)                                                                                     \
    {                                                                                                                 \
        Result result;                                                                                                \
        for (int i = 0; i < Columns; i++) result.columns[i] = column;                                                 \
        return result;                                                                                                \
    }

namespace metal {

template <class T, size_t N> struct array {
    T __elements[N];

    constexpr size_t size() const { return N; }
    INDEX(T, __elements, N)
};

template <class T, int Columns, int Rows = Columns> struct matrix {
    static_assert(__is_same(T, float) || __is_same(T, half), "a matrix holds float or half");
    typedef vec<T, Rows> __Column;
    typedef vec<T, Columns> __Row;

    __Column columns[Columns];

    matrix() = default;

    explicit constexpr matrix(T diagonal) : columns{} {
        for (int i = 0; i < Columns && i < Rows; i++) columns[i].__lanes[i] = diagonal;
    }

    // From whole columns or from scalars, and never from a mixture.
    template <class... Parts, REQUIRES(sizeof...(Parts) == Columns &&
                                       ((__Shape<Parts>::lanes == Rows && __is_part_of<T, Parts>) && ...))>
    constexpr matrix(Parts... parts) : columns{__Column(parts)...} {}

    template <class... Parts, class = void,
              REQUIRES(sizeof...(Parts) == Columns * Rows && ((__Shape<Parts>::lanes == 1) && ...))>
    constexpr matrix(Parts... parts) : columns{} {
        T scalars[] = {T(parts)...};
        for (int i = 0; i < Columns * Rows; i++) columns[i / Rows].__lanes[i % Rows] = scalars[i];
    }

    template <class U, REQUIRES(!__is_same(T, U))> explicit matrix(matrix<U, Columns, Rows> other) {
        for (int i = 0; i < Columns; i++) columns[i] = __Column(other.columns[i]);
    }

    INDEX(__Column, columns, Columns)

    friend matrix operator+(matrix a, matrix b) BY_COLUMN(matrix, a.columns[i] + b.columns[i])
    friend matrix operator-(matrix a, matrix b) BY_COLUMN(matrix, a.columns[i] - b.columns[i])
    friend matrix operator*(matrix a, T b) BY_COLUMN(matrix, a.columns[i] * b)
    friend matrix operator*(T a, matrix b) BY_COLUMN(matrix, a * b.columns[i])

    friend __Column operator*(matrix m, __Row v) {
        __Column result = m.columns[0] * v.__lanes[0];
        for (int i = 1; i < Columns; i++) result = result + m.columns[i] * v.__lanes[i];
        return result;
    }

    friend __Row operator*(__Column v, matrix m) {
        __Row result = T(0);
        for (int i = 0; i < Columns * Rows; i++) {
            result.__lanes[i / Rows] += v.__lanes[i % Rows] * m.columns[i / Rows].__lanes[i % Rows];
        }
        return result;
    }

    matrix operator+=(matrix other) { return *this = *this + other; }
    matrix operator-=(matrix other) { return *this = *this - other; }
    matrix operator*=(T other) { return *this = *this * other; }
    matrix operator*=(matrix<T, Columns, Columns> other) { return *this = *this * other; }
};

template <class T, int Inner, int Rows, int Columns, class Product = matrix<T, Columns, Rows>>
Product operator*(matrix<T, Inner, Rows> a, matrix<T, Columns, Inner> b) BY_COLUMN(Product, a * b.columns[i])

template <class T, int Columns, int Rows> matrix<T, Rows, Columns> transpose(matrix<T, Columns, Rows> m) {
    matrix<T, Rows, Columns> result;
    for (int i = 0; i < Columns; i++) {
        for (int j = 0; j < Rows; j++) result.columns[j].__lanes[i] = m.columns[i].__lanes[j];
    }
    return result;
}

// Expands along the first row.
template <class T, int N> T determinant(matrix<T, N, N> m) {
    if constexpr (N == 2) {
        return m[0].x * m[1].y - m[1].x * m[0].y;
    } else {
        T sum = 0;
        for (int column = 0; column < N; column++) {
            matrix<T, N - 1, N - 1> rest;
            for (int i = 0; i < N - 1; i++) {
                for (int j = 0; j < N - 1; j++) rest[i].__lanes[j] = m[i < column ? i : i + 1].__lanes[j + 1];
            }
            sum += T(column % 2 ? -1 : 1) * m[column].x * determinant(rest);
        }
        return sum;
    }
}

#define MATRIX_NAME(T, columns, rows) typedef matrix<T, columns, rows> T##columns##x##rows;
#define MATRIX_NAMES(T, columns) MATRIX_NAME(T, columns, 2) MATRIX_NAME(T, columns, 3) MATRIX_NAME(T, columns, 4)
MATRIX_NAMES(float, 2) MATRIX_NAMES(float, 3) MATRIX_NAMES(float, 4)
MATRIX_NAMES(half, 2) MATRIX_NAMES(half, 3) MATRIX_NAMES(half, 4)

} // namespace metal

#undef INDEX_IN
#undef PREFERRED
#undef INDEX
#undef BY_COLUMN
#undef MATRIX_NAME
#undef MATRIX_NAMES
