"""One made-up class, as each system lists it."""

PLAIN = """student,name
00421,Zoë Müller
s1002,Ada O'Neil
s1003,Li Wei
s1004,Li Wei
"""
PARTICIPANTS = """\ufeff"First name","Last name","Email address",Groups
Zoë,Müller,zoe@example.edu,
Ada,O'Neil,s1002@example.edu,"A, B"
Li,Wei,s1003@example.edu,A
Li,Wei,s1004@example.edu,B
"""
GRADES = """\
"First name",Surname,"ID number",Institution,Department,"Email address","Course total (Real)"
Zoë,Müller,00421,,,zoe@example.edu,-
Ada,O'Neil,s1002,,,s1002@example.edu,12.50
Li,Wei,s1003,,,s1003@example.edu,-
Li,Wei,,,,s1004@example.edu,-
"""
WORKSHEET = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 71","Zoë Müller",zoe@example.edu,Submitted for grading,,10.00,-,-,
"Participant 72","Ada O'Neil",s1002@example.edu,No submission,4.00,10.00,-,\
"Monday, 4 January 2027, 9:00 AM","Seen
in class"
"Participant 73","Li Wei",s1003@example.edu,No submission,,10.00,-,-,
"Participant 74","Li Wei",s1004@example.edu,No submission,,10.00,-,-,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Trees (881),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",5001,00421,zmuller,A,,
"O'Neil, Ada",5002,s1002,aoneil,A,4.00,40.00
"Wei, Li",5003,s1003,lwei,B,,
"Wei, Li",5004,,lwei2,B,,
"Student, Test",5999,,0a1b2c3d4e5f60718293a4b5c6d7e8f901234567,A and B,,
"""
