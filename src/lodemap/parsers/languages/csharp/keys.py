"""How C# reads and sets variables of the environment, beyond the forms that languages share."""

READS = ""
SETS = r'(?:SetEnvironmentVariable|WithEnvironment)\(\s*"\0'
