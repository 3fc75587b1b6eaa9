(* The objects of the paper once more, worked out by other means than the AFP's. Only the names
   that cacsym asks about are the same. The tests read this file; Isabelle never does. *)
theory Toy
  imports Jordan_Normal_Form.Determinant
begin

section \<open>Tensors, by index arithmetic\<close>

typedef 'a tensor = \<open>UNIV :: (nat list \<times> 'a list) set\<close> by simp

definition "tensor_from_vec = (\<lambda>sides xs. Abs_tensor (sides, xs))"
definition "sides = fst \<circ> Rep_tensor"
definition "cells = snd \<circ> Rep_tensor"

fun horner where
  "horner sofar ((side, j) # more) = horner (side * sofar + j) more"
| "horner sofar _ = sofar"

definition "lookup T js = cells T ! horner 0 (zip (sides T) js)"

instantiation tensor :: (ring) times
begin
definition outer_def: "S * T = (let k = length (cells T) in tensor_from_vec (sides S @ sides T)
  (map (\<lambda>q. cells S ! (q div k) * cells T ! (q mod k)) [0..<k * length (cells S)]))"
instance ..
end

definition digit_encode where "digit_encode radices n =
  map (\<lambda>k. n div prod_list (take k radices) mod radices ! k) [0..<length radices]"

definition "matricize chosen T =
  (let down = nths (sides T) chosen; across = nths (sides T) {k. k \<notin> chosen}
   in mat (prod_list down) (prod_list across)
     (\<lambda>at. lookup T (weave chosen (digit_encode down (fst at)) (digit_encode across (snd at)))))"

section \<open>Matrices\<close>

definition "marked test p q = mat p q (\<lambda>at. if test (fst at) (snd at) then 1 else 0)"
definition "id_matrix = marked (=)"
definition "all1_matrix = marked (\<lambda>_ _. True)"
definition "copy_first_matrix = marked (\<lambda>_ column. column < 1)"
definition "extract_matrix f p q = mat p q (f \<circ> horner 0 \<circ> (\<lambda>(u, v). [(p, u), (q, v)]))"
definition "entries B = concat (map (\<lambda>u. map (\<lambda>v. B $$ (u, v)) [0..<dim_col B]) [0..<dim_row B])"

section \<open>Networks, by case distinctions\<close>

datatype 'a tree = Pool "'a tree" "'a tree" | Conv 'a "'a tree" | Input nat

fun count_weights :: \<open>bool \<Rightarrow> (nat \<times> nat) tree \<Rightarrow> nat\<close> where
  "count_weights tied t = (case t of
     Pool a b \<Rightarrow> (if tied then max else (+)) (count_weights tied a) (count_weights tied b)
   | Conv shape a \<Rightarrow> count_weights tied a + fst shape * snd shape
   | _ \<Rightarrow> 0)"

fun fill where "fill tied f start t = (case t of
     Pool a b \<Rightarrow> Pool (fill tied f start a)
       (fill tied f (if tied then start else start + count_weights False a) b)
   | Conv (p, q) a \<Rightarrow> Conv (extract_matrix (f \<circ> (+) start) p q) (fill tied f (start + p * q) a)
   | leaf \<Rightarrow> leaf)"

definition "insert_weights tied t f = fill tied f 0 t"

fun listed where "listed tied t = (case t of
     Pool a b \<Rightarrow> (let xs = listed tied a; ys = listed tied b
       in xs @ take (length ys - (if tied then length xs else 0)) ys)
   | Conv B a \<Rightarrow> entries B @ listed tied a
   | _ \<Rightarrow> [])"

definition "extract_weights tied t = (let xs = listed tied t in (\<lambda>k. xs ! k))"

fun run where "run t unread = (case t of
     Pool a b \<Rightarrow> (let (u, rest) = run a unread; (v, left) = run b rest in (component_mult u v, left))
   | Conv B a \<Rightarrow> (let (u, rest) = run a unread in (B *\<^sub>v u, rest))
   | _ \<Rightarrow> (unread ! 0, drop 1 unread))"

definition "evaluate_net t = fst \<circ> run t"

definition "mixed B Ts = (let fibres = map (\<lambda>k. B *\<^sub>v map_vec (\<lambda>T. cells T ! k) Ts)
    [0..<length (cells (Ts $ 0))]
  in vec (dim_row B) (\<lambda>u. tensor_from_vec (sides (Ts $ 0)) (map (\<lambda>fibre. fibre $ u) fibres)))"

fun tensors_from_net where "tensors_from_net t = (case t of
     Pool a b \<Rightarrow> (let Ss = tensors_from_net a; Ts = tensors_from_net b
       in map_vec (\<lambda>c. Ss $ c * Ts $ c) (vec (dim_vec Ss) id))
   | Conv B a \<Rightarrow> mixed B (tensors_from_net a)
   | Input n \<Rightarrow> vec n (\<lambda>c. tensor_from_vec [n] (replicate c 0 @ 1 # replicate (n - Suc c) 0)))"

definition "shallow_model outputs width size more = (let unit = Conv (width, size) (Input size)
  in Conv (outputs, width) (foldr Pool (replicate more unit) unit))"

fun tower where "tower make (p # q # lower) = Conv (make (length lower) p q)
  (if lower = [] then Input q else (let half = tower make (q # lower) in Pool half half))"

abbreviation "deep_model_l \<equiv> tower (\<lambda>_ p q. (p, q))"
abbreviation "witness_l \<equiv> tower (\<lambda>layer. [id_matrix, all1_matrix, copy_first_matrix] ! min layer 2)"

locale deep_model_correct_params = fixes shared_weights :: bool and rs :: \<open>nat list\<close>
begin
definition "r = foldr min (take 2 (rev rs)) (last rs)"
definition "N_half = prod_list (map (\<lambda>_. 2) (drop 3 rs))"
definition "weight_space_dim = sum_list (map
  (\<lambda>k. (if shared_weights then 1 else 2 ^ k) * rs ! k * rs ! Suc k) [0..<length rs - 1])"
end

locale deep_model_correct_params_y = deep_model_correct_params + fixes y :: nat

context deep_model_correct_params_y
begin
definition "witness_weights = (!) (listed shared_weights (witness_l rs))"
definition "rows_with_1 = {n. \<not> (\<exists>k<N_half. r \<le> n div last rs ^ k mod last rs)}"
definition "A' f = matricize (- {k. odd k})
  (tensors_from_net (fill shared_weights f 0 (deep_model_l rs)) $ y)"
definition "polynomial_f = det \<circ> (\<lambda>B. submatrix B rows_with_1 rows_with_1) \<circ> A'"
end

end
