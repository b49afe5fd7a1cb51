"""Calls of the standard library and of compiler builtins for generated programs."""

# By the first standard that has them.
LIBRARY_HEADERS = {
    11: """algorithm array bitset chrono cmath complex cstdio cstdlib cstring functional iterator
           limits numeric string tuple utility vector""",
    17: "cstddef optional string_view variant",
    20: "bit compare numbers span",
}

# By the first standard that has them. `v` points to 32 ints; `a`, `b` and `c` have type N; `x` has
# any numeric type. SIZE differs between programs, so that each has its own instantiation.
LIBRARY_CALLS = {
    11: """std::sqrt(a); std::exp(a); std::sin(a); std::floor(a); std::round(a); std::cbrt(a);
        std::log1p(a); std::abs(a); std::fabs(a); std::isnan(a / float(b));
        std::isfinite(a / float(b));
        std::signbit(a); std::isnormal(a / float(b));
        std::pow(a, x); std::atan2(a, x); std::fmax(a, x);
        std::fmod(a, x); std::hypot(a, x); std::copysign(a, x); std::fma(a, b, x);
        std::ldexp(a, 2); std::min(a, b); std::max(a, b); std::min({a, b, c});
        std::minmax(a, b).second; (std::swap(a, b), a); std::move(a); std::forward<N>(a);
        *std::addressof(a); std::numeric_limits<N>::max(); std::numeric_limits<N>::epsilon();
        std::plus<N>()(a, b); std::greater<N>()(a, b); std::make_pair(a, x).first;
        std::make_pair(a, x) < std::make_pair(b, x); std::get<1>(std::make_tuple(a, x));
        std::make_tuple(a, x) == std::make_tuple(b, x); std::array<N, SIZE>{{a}}[v[5]];
        std::array<N, SIZE>{{a}}.size(); std::array<N, SIZE>{{a}}.at(v[5]);
        std::array<N, 2>{{a, b}} == std::array<N, 2>{{b, c}};
        std::initializer_list<N>{a, b}.size(); std::vector<N>(2, a)[1];
        std::function<N(N)>()(a); std::complex<float>(a, b).real();
        (std::complex<float>(a, b) * std::complex<float>(b, c)).imag();
        (std::complex<double>(a, b) / std::complex<double>(b, c)).imag();
        (std::complex<float>(a, b) + std::complex<float>(b, c)).imag();
        (std::complex<double>(a, b) * double(c)).imag(); std::norm(std::complex<float>(a, b));
        std::conj(std::complex<float>(a, b)).imag(); std::bitset<8>(v[5])[1];
        (std::chrono::seconds(v[5]) + std::chrono::milliseconds(v[6])).count();
        std::distance(v, v + v[5]); *std::next(v, 2); *std::reverse_iterator<int *>(v + 4);
        std::char_traits<char>::length((char *)v);
        std::char_traits<char>::compare((char *)v, (char *)v + 8, 4);
        *std::max_element(v, v + 4); *std::min_element(v, v + 4); (std::fill(v, v + 4, 1), a);
        (std::fill((char *)v, (char *)v + 4, 'a'), a); *std::fill_n(v, 4, 1);
        (std::sort(v, v + 4), a); (std::partial_sort(v, v + 2, v + 4), a);
        (std::nth_element(v, v + 2, v + 4), a); std::is_sorted(v, v + 4);
        std::count(v, v + 4, v[5]); *std::find(v, v + 4, v[5]); std::equal(v, v + 4, v + 8);
        *std::mismatch(v, v + 4, v + 8).first; *std::search(v, v + 4, v + 8, v + 10);
        *std::copy(v, v + 4, v + 8); *std::copy_n(v, 4, v + 8); *std::move(v, v + 4, v + 8);
        *std::copy_backward(v, v + 4, v + 12); *std::copy(v, v + 4, (float *)v + 8);
        *std::swap_ranges(v, v + 4, v + 8); *std::transform(v, v + 4, v, std::negate<int>());
        (std::replace(v, v + 4, 1, 2), a); *std::remove(v, v + 4, 1); *std::unique(v, v + 4);
        (std::reverse(v, v + 4), a); *std::lower_bound(v, v + 4, v[5]);
        std::binary_search(v, v + 4, v[5]); std::includes(v, v + 4, v + 8, v + 10);
        (std::make_heap(v, v + 4), a); (std::push_heap(v, v + 4), a);
        std::lexicographical_compare(v, v + 4, v + 8, v + 12); std::next_permutation(v, v + 4);
        std::all_of(v, v + 4, std::logical_not<int>()); std::accumulate(v, v + 4, a);
        std::inner_product(v, v + 4, v + 8, a); (std::iota(v, v + 4, 1), a);
        *std::partial_sum(v, v + 4, v + 8); *std::adjacent_difference(v, v + 4, v + 8);
        (std::memcpy(&a, &b, sizeof a), a); (std::memset(&a, 0, sizeof a), a);
        std::memcmp(v, v + 4, 8); std::strlen((char *)v); std::rand(); std::atoi((char *)v);
        !std::malloc(4); (std::free(v + 1), a); std::printf("%d", v[1]);
        sqrt(a); pow(a, x); abs(a); min(a, x); max(a, b); !malloc(4); printf("%d", v[1]);
        (memcpy(&a, &b, sizeof a), a); rand(); strlen((char *)v);
        __builtin_popcount(v[5]); __builtin_clz(v[5]); __builtin_ctz(v[5]);
        __builtin_bswap32(v[5]); __builtin_expect(v[5], 0); __builtin_fabsf(a);
        __builtin_add_overflow(v[5], v[6], v + 7); (__builtin_prefetch(v), a);
        __atomic_load_n(v + 5, __ATOMIC_RELAXED); __sync_fetch_and_add(v + 5, 1)""",
    14: "std::exchange(a, b); std::plus<>()(a, x); std::max({a, b, c})",
    17: """std::clamp(a, b, c); std::as_const(a); std::hypot(a, b, c); std::gcd(v[5], v[6]);
        std::lcm(v[5], v[6]); std::reduce(v, v + 4); *std::optional<N>(a);
        std::optional<N>(a).value(); std::optional<N>().value_or(a);
        std::get<0>(std::variant<N, char>(a)); std::variant<N, char>(a).index();
        std::apply(std::plus<>(), std::make_tuple(a, x)); std::invoke(std::plus<>(), a, x);
        std::string_view((char *)v, 4)[1]; std::string_view((char *)v).size();
        std::string_view((char *)v, 4) == std::string_view((char *)v + 8, 4);
        std::to_integer<int>(std::byte(v[5]) << 1); std::size(std::array<N, SIZE>{})""",
    20: """std::lerp(a, b, c); std::midpoint(a, b); std::popcount(unsigned(v[5]));
        std::countl_zero(unsigned(v[5])); std::countr_zero(unsigned(v[5]));
        std::rotl(unsigned(v[5]), 3); std::bit_width(unsigned(v[5]));
        std::bit_ceil(unsigned(v[5])); std::has_single_bit(unsigned(v[5]));
        std::bit_cast<int>(float(a)); std::span<int>(v, 4)[1]; std::span<int>(v, 4).size();
        std::span<int>(v, 4).subspan(1).front(); std::numbers::pi_v<float> * a;
        std::cmp_less(v[5], 3u); std::is_lt(v[5] <=> v[6]); *std::ranges::find(v, v + 4, v[5]);
        std::ranges::min(a, b); (std::ranges::swap(a, b), a); std::is_constant_evaluated();
        std::ssize(std::array<N, SIZE>{}); *std::to_address(v)""",
}
