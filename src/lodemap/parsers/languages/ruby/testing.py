from lodemap.parsers.languages.runners import Runner

_MINITEST = r"_test\.rb$|(?:^|/)(?:test|spec)_[^/]+$"

RUNNERS = (
    Runner(("bundle", "exec", "rspec"), project_files=("Gemfile",), test_path=r"_spec\.rb$"),
    Runner(
        ("bin/rails", "test"),
        project_files=("Gemfile",),
        project_text=r"""gem ["']rails["']""",
        test_path=_MINITEST,
    ),
    Runner(("ruby", "-Ilib", "-Itest", "-e", "ARGV.each { |file| load file }"), test_path=_MINITEST),
)
