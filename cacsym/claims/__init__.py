"""The provers of claims about circuits. Each picks arguments and fills a certificate."""
