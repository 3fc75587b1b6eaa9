"""What every kind of certificate shares: fields, facts, the meter, the table and the envelope."""
