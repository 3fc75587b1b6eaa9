"""Stage one: from untrusted JSON to the values in `values/`. What is ill-formed is refused here."""
